"""What "your move" accepts, against the criteria computed from their definitions."""

import json
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import tutor
from tests.pictures.test_players import ABCD, PLAYERS, TABLES
from tutor import widgets
from tutor.exercises import practice
from tutor.widgets.encoding import encode

# Small whole numbers, so that ties are common.
GRIDS = [np.random.default_rng(seed).integers(0, 5, (5, 2)).astype(float) for seed in range(12)]


def tasks(player, step):
    return player._film.tasks(step)


def accepted(task):
    return [o.label for i, o in enumerate(task.options) if task.choice.look_up(str(i)).right]


def lowest(costs):
    return {move for move, cost in costs.items() if cost < min(costs.values()) + 1e-9}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kind", PLAYERS)
def test_every_task_can_be_done(kind, table):
    player = PLAYERS[kind](TABLES[table])
    assert "Infinity" not in encode(player._film, your_move=True)
    for step in player.steps[:-1]:
        assert tasks(player, step)
        for task in tasks(player, step):
            assert accepted(task) or task.blanks
            assert all(option.message for option in task.options)
            assert {pick for option in task.options for pick in option.picks} <= set(task.spots)


@pytest.mark.parametrize("x", GRIDS)
@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_all_the_closest_pairs_are_right_and_so_is_what_follows(x, linkage):
    tree = tutor.agglomerate(tutor.distances(x, "sqeuclidean"), linkage)
    player = widgets.ward(x) if linkage == "ward" else widgets.linkage(x, linkage)

    def apart(p, q):
        if linkage == "ward":
            return len(x[p | q]) * x[p | q].var(axis=0).sum() - sum(
                len(x[c]) * x[c].var(axis=0).sum() for c in (p, q)
            )
        rule = {"single": np.min, "complete": np.max, "average": np.mean}[linkage]
        return rule(cdist(x[p], x[q], "sqeuclidean"))

    for step, merge in enumerate(tree.steps):
        pick, *rest = tasks(player, step)
        members = [merge.codes == place for place in range(len(x) - step)]
        costs = {
            (a, b): apart(members[a], members[b]) for a, b in combinations(range(len(members)), 2)
        }
        assert {option.cell for option in pick.options if option.right} == lowest(costs)
        new = np.isin(merge.codes, merge.places)
        values = [apart(new, other) for other in members if not (other & new).any()]
        if linkage == "ward":
            values = [tutor.vko(x, tree.cut(len(members) - 1))]
        for blank, value in zip(rest[0].blanks if rest else [], values, strict=True):
            assert blank.field.look_up(round(value, 2)).right
            assert not blank.field.look_up(value + 0.03).right


@pytest.mark.parametrize("x", GRIDS)
def test_all_the_best_relocations_are_right(x):
    labels = np.array([1, 2, 1, 2, 1])
    player = widgets.relocate(x, labels)
    costs = {
        f"{unit} to cluster {3 - own}": tutor.vko(
            x, np.where(np.arange(5) == unit, 3 - own, labels)
        )
        for unit, own in enumerate(labels)
    }
    for task in tasks(player, 0):
        offered = {option.label for option in task.options}
        assert set(accepted(task)) == lowest(costs) & offered != set()


@pytest.mark.parametrize("x", GRIDS)
def test_all_the_best_medoids_are_right_and_no_swap_only_at_the_end(x):
    player, d = widgets.pam(x, 2, "manhattan"), cdist(x, x, "cityblock")
    assert set(accepted(*tasks(player, 0))) == lowest({str(i): d[i].sum() for i in range(5)})
    verdicts = [accepted(*tasks(player, step)) for step in player.steps[2:-1]]
    assert verdicts[-1] == ["No swap helps"]
    assert not any("No swap helps" in each for each in verdicts[:-1])


def test_tasks_do_not_replay_the_run_for_every_step(monkeypatch):
    player, starts = widgets.ward(np.random.default_rng(0).normal(size=(70, 2))), []
    fresh = tutor.Distances.fresh_matrix
    monkeypatch.setattr(tutor.Distances, "fresh_matrix", lambda d: starts.append(d) or fresh(d))
    encode(player._film, your_move=True)
    assert 1 <= len(starts) <= 2


def test_a_unit_midway_may_join_either_leader():
    asked = tasks(widgets.kmeans([0, 1, 2], 2, start=[[0], [2]]), 0)
    assert list(map(accepted, asked)) == [["leader 1"], ["leader 1", "leader 2"], ["leader 2"]]


def test_usual_slips_are_named():
    (blank,) = tasks(widgets.ward(ABCD), 1)[1].blanks
    assert blank.field.look_up(2).message == (
        "That is the increase alone. The new VKO is 0.5 + 1·1/(1+1) × 4."
    )


@pytest.mark.parametrize("kind", ["linkage", "ward", "kmeans", "pam"])
def test_a_practice_player_opens_with_a_task(kind):
    film = json.loads(practice(kind, 1, your_move=True)._whole())
    assert film["yourMove"]
    assert film["frames"][0]["tasks"]
