"""Which questions each lesson, each kind of practice and each week of homework asks."""

from functools import partial

from tutor.exercises.question import Builder
from tutor.exercises.questions import (
    basics,
    distance,
    indices,
    kmeans,
    linkage,
    medoids,
    own_data,
    procedure,
    scales,
    stations,
    ward,
)

_single_update = partial(linkage.update, linkage="single")
_complete_update = partial(linkage.update, linkage="complete")

LESSONS: dict[int, list[Builder]] = {
    0: [basics.calculator, basics.shape, basics.one_value, basics.column_summary],
    1: [
        distance.next_step,
        distance.three_distances,
        distance.fill_matrix,
        distance.distance_function,
        distance.standardise,
        distance.standardise_bug,
    ],
    2: [
        linkage.first_merge,
        _single_update,
        _complete_update,
        linkage.update_bug,
        linkage.read_dendrogram,
        linkage.by_hand,
    ],
    3: [ward.vko_by_variable, ward.vko_function, ward.candidates, ward.next_merge, ward.by_hand],
    4: [
        kmeans.assign,
        kmeans.iteration,
        kmeans.nearest_bug,
        kmeans.local_optimum,
        kmeans.many_starts,
        kmeans.relocation,
    ],
    5: [
        stations.nearest_station,
        stations.ward_cut,
        stations.describe_cluster,
        stations.read_profiles,
        stations.name_clusters,
    ],
    6: [stations.best_of_starts, stations.who_moved, stations.why_it_moves, stations.improve_ward],
    7: [linkage.four_updates, linkage.chaining, linkage.inversion, linkage.tie, linkage.leaf_order],
    8: [
        scales.name_scales,
        scales.three_normalisations,
        scales.counts,
        scales.ordinal,
        scales.presence,
        scales.same_partition,
    ],
    9: [medoids.gdm_by_hand, medoids.cost, medoids.by_hand, medoids.description],
    10: [
        indices.g1,
        indices.silhouette,
        indices.g2_and_g3,
        indices.hartigan_and_kl,
        indices.gap_rule,
        indices.disagreement,
    ],
    11: [
        procedure.run_search,
        procedure.suspicious_winner,
        procedure.across_distances,
        procedure.noise_variables,
        procedure.stability,
    ],
    12: [own_data.read_file, own_data.missing_values, own_data.five_steps, own_data.report],
}

PRACTICE: dict[str, Builder] = {
    "distance": distance.three_distances,
    "linkage": linkage.by_hand,
    "ward": ward.by_hand,
    "kmeans": kmeans.iteration,
    "pam": medoids.by_hand,
    "silhouette": indices.silhouette,
}
