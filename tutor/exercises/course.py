"""Which questions each lesson, each kind of practice and each week of homework asks."""

from dataclasses import replace
from functools import partial

from tutor.exercises.assignment import Assignment
from tutor.exercises.draw import EDITION
from tutor.exercises.question import Builder
from tutor.exercises.questions import (
    basics,
    distance,
    functions,
    indices,
    kmeans,
    linkage,
    medoids,
    own_data,
    pictures,
    procedure,
    real_tables,
    scales,
    stations,
    ward,
)

_complete_update = partial(linkage.update, linkage="complete")
_single_by_hand = partial(linkage.by_hand, linkage="single")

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
        partial(linkage.update, linkage="single"),
        _complete_update,
        linkage.update_bug,
        linkage.read_dendrogram,
        linkage.by_hand,
    ],
    3: [
        ward.vko_by_variable,
        ward.vko_function,
        ward.candidates,
        ward.next_merge,
        ward.by_hand,
        real_tables.cut_at_height,
    ],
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
        pictures.arrows,
    ],
    6: [
        stations.best_of_starts,
        stations.who_moved,
        stations.why_it_moves,
        stations.improve_ward,
        real_tables.new_unit,
        pictures.heat_map,
    ],
    7: [
        linkage.four_updates,
        linkage.chaining,
        linkage.inversion,
        linkage.tie,
        linkage.leaf_order,
        pictures.box_plots,
    ],
    8: [
        scales.name_scales,
        scales.three_normalisations,
        scales.counts,
        scales.ordinal,
        scales.presence,
        scales.same_partition,
    ],
    9: [
        medoids.gdm_by_hand,
        medoids.cost,
        medoids.by_hand,
        medoids.description,
        real_tables.gower,
        real_tables.same_shape,
    ],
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
        real_tables.minimum_size,
    ],
    12: [
        own_data.read_file,
        own_data.missing_values,
        own_data.five_steps,
        own_data.report,
        real_tables.logarithms,
        pictures.elbow,
    ],
}

PRACTICE: dict[str, Builder] = {
    "distance": distance.three_distances,
    "linkage": linkage.by_hand,
    "ward": ward.by_hand,
    "kmeans": kmeans.iteration,
    "pam": medoids.by_hand,
    "silhouette": indices.silhouette,
}

# A student's numbers depend on the name and on each question's place, so neither may change.
_WEEKS = [
    Assignment(
        "week1",
        "Distances and scaling",
        [
            distance.three_distances,
            distance.fill_matrix,
            functions.manhattan,
            distance.standardise,
            distance.nearest_farm,
            distance.why_standardise,
        ],
        "It follows lessons 00 and 01.",
    ),
    Assignment(
        "week2",
        "Linkage by hand",
        [
            linkage.first_merge,
            _complete_update,
            functions.single_update,
            linkage.read_dendrogram,
            _single_by_hand,
            partial(linkage.by_hand, linkage="complete"),
            linkage.compare_linkages,
        ],
        "It follows lesson 02.",
    ),
    Assignment(
        "week3",
        "Ward's method",
        [
            ward.vko_by_variable,
            ward.candidates,
            ward.next_merge,
            functions.merge_cost,
            ward.by_hand,
            ward.lowest_vko,
        ],
        "It follows lesson 03.",
    ),
    Assignment(
        "week4",
        "k-means and the stations",
        [
            kmeans.iteration,
            functions.move_leader,
            kmeans.relocation,
            stations.ward_cut,
            stations.best_of_starts,
            stations.name_clusters,
        ],
        "It follows lessons 04 to 06.",
    ),
    Assignment(
        "week5",
        "Other distances and PAM",
        [
            linkage.four_updates,
            scales.three_normalisations,
            scales.counts,
            functions.jaccard_bug,
            medoids.gdm_by_hand,
            medoids.by_hand,
            scales.choose_distance,
        ],
        "It follows lessons 07 to 09.",
    ),
    Assignment(
        "week6",
        "Choosing k and a procedure",
        [
            indices.g1,
            indices.silhouette,
            indices.hartigan_and_kl,
            indices.gap_rule,
            procedure.noise_variables,
            own_data.five_steps,
            procedure.trust_the_winner,
        ],
        "It follows lessons 10 to 12.",
    ),
]
_SHORT = Assignment(
    "short",
    "Cluster analysis in two lectures",
    [
        distance.fill_matrix,
        _single_by_hand,
        _complete_update,
        linkage.read_dendrogram,
        ward.by_hand,
        kmeans.iteration,
        distance.standardise,
        partial(stations.read_profiles, numbering="shuffled"),
        stations.name_clusters,
    ],
    "It follows lessons 01 to 06, and needs no programming.",
)
HOMEWORK = {each.name: replace(each, edition=EDITION) for each in [*_WEEKS, _SHORT]}
