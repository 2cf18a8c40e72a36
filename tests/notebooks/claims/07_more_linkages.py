from fractions import Fraction

to_abc = to_d.drop("D")
says("D is {} from A, {} from B and {} from C", *to_abc)
says("It is ({} + {} + {}) / {} = {:.2f}.", *to_abc, len(to_abc), to_abc.mean())
says("nearer or farther than {:.2f}?", to_abc.mean())
mcquitty = tutor.agglomerate(d, "mcquitty").levels[-1]
says("{}, at {}, because", "nearer" if mcquitty < to_abc.mean() else "farther", mcquitty)

trees = {name: tutor.agglomerate(d, name) for name in linkages}
first, second = (
    [str(Fraction(len(part), len(step.members))) for part in (step.first, step.second)]
    for step in list(trees["centroid"].steps)[:2]
)
says("the first has the weights {}, and the second {}.", first, second)
says("that makes {}.", len(linkages))
says("All {} start by merging {}.", len(trees), *{t.steps[0].members for t in trees.values()})
pairing = [name for name, t in trees.items() if t.steps[1].members == ("C", "D")]
says("Only {} linkage and {}'s method.", *pairing)
assert pairing == ["complete", "ward"]
says("Single linkage ends at level {} and", trees["single"].levels[-1])
says("and complete linkage at {}.", trees["complete"].levels[-1])
tighter = min(["single", "complete"], key=lambda name: tutor.vko(points, trees[name].cut(2)))
says("That of {} linkage, despite", tighter)

cuts = {"single": chained, "average": labels}
says("Only {} linkage does", [name for name, cut in cuts.items() if cut["a"] != cut["w"]])
assert tutor.agglomerate(tutor.distances(field), "single").cut(2).tolist() == [1] * 23 + [2]
assert chained.tolist() == [1] * 23 + [2]
assert labels["a"] != labels["w"]
assert labels.value_counts().min() >= 9

before, after = inverted.levels
says("{} are the closest pair, at a squared distance of {}.", inverted.steps[0].members, before)
says("R is {} from each", set(sides.to_frame()["R"].drop("R")))
says("above or below level {}?", before)
says("{}, at {}. A later merge", "below" if after < before else "above", after)
assert inverted.levels.tolist() == [100, 81]

says("one value each: {}.", line["value"])
says("They can: {} become {}.", groups(tied.cut(2)), groups(backwards.cut(2)))
assert tied.cut(2).tolist() == [1, 1, 2, 2]
assert backwards.cut(2).tolist() == [1, 2, 2, 2]
says("{} stands beside {}, the farthest pair", *d.to_frame().stack().idxmax())
assert reordered.to_frame().index[tutor.agglomerate(reordered, "complete").leaf_order()][1] == "A"

says("Here are {} body measurements of {} penguins", z.shape[1], len(z))
says("penguins, of {} species", datasets.classes("penguins").nunique())
assert len(z) == 342
smallest = {n: tutor.agglomerate(between, n).cut(3).value_counts().min() for n in linkages}
wasteful = [name for name in linkages if smallest[name] < 5]
says("{}. {} linkage spend a cluster", not wasteful, wasteful)
assert wasteful == ["single", "average", "centroid", "median"]
stations = tutor.distances(tutor.normalize(datasets.stations()), "sqeuclidean")
last = {tutor.agglomerate(stations, name).steps[-1].second for name in linkages}
says("It is {} under all {}.", last, len(linkages))
assert last == {("Kredarica",)}
assert len({tutor.agglomerate(stations, name).steps[1].members for name in linkages}) == 1

birds = datasets.penguins().groupby(ward.cut(3))
says("Cluster {} has the short bills", birds["bill_length_mm"].median().idxmin())
says("cluster {} the long flippers", birds["flipper_length_mm"].median().idxmax())
for variable in datasets.penguins():
    quartiles = birds[variable].quantile([0.25, 0.75]).unstack().sort_values(0.25).to_numpy()
    assert (quartiles[1:, 0] < quartiles[:-1, 1]).any()
