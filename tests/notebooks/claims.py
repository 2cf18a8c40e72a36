"""What each lesson says in words, as assertions that run after its last cell."""

CLAIMS = {
    "00": """
import tutor
assert rain.idxmax() == "Bovec"
cut = tutor.agglomerate(tutor.distances(tutor.normalize(table))).cut(2)
assert cut.index[cut == 2].tolist() == ["Kredarica"]
""",
    "01": """
assert matrix.equals(d.to_frame().astype(int))
def nearest(t):
    return tutor.distances(t.loc[three]).to_frame()["Portorož"][1:].idxmin()
assert nearest(table) == "Maribor"
assert nearest(in_metres) == nearest(z) == "Bilje pri Novi Gorici"
assert round(z.loc["Portorož", "temp_pmin"], 2) == 2.31
""",
    "02": """
assert single.levels.tolist() == [1, 2, 4] and single.cut().tolist() == [1, 1, 1, 2]
assert complete.levels.tolist() == [1, 4, 17] and complete.cut().tolist() == [1, 1, 2, 2]
""",
    "03": """
assert squares.sum().tolist() == [2.5, 0] and tree.levels.tolist() == [0.5, 2.5, 9.75]
assert tree.cut().tolist() == [1, 1, 2, 2]
assert (gap**2).sum() == tree.steps[2].increase
""",
    "04": """
assert leaders.to_numpy().tolist() == fit.centers.to_numpy().tolist()
assert stuck.labels.tolist() == [1, 1, 1, 2] and own < other
assert tutor.relocate(points, stuck.labels).labels.tolist() == [1, 1, 2, 2]
assert tutor.agreement(best.labels, np.arange(60) // 15) == 1
assert any(tutor.kmeans(heaps, 4, starts=1, seed=s).vko > 1.5 * best.vko for s in range(6))
ring = np.arange(120) // 60
assert tutor.agreement(chains.cut(2), ring) == 1 > 10 * tutor.agreement(
    tutor.kmeans(rings, 2).labels, ring
)
bands = tutor.kmeans(stretched, 4).labels[heaps["Y"].sort_values().index]
assert (bands.diff() != 0).sum() <= 6
assert tutor.vko(stretched, best.labels) > sliced.vko
assert tutor.vko(rings, ring) > tutor.kmeans(rings, 2).vko
runs = [tutor.kmeans(heaps, 4, starts=1, seed=s) for s in range(6)]
assert [round(run.vko, 1) for run in runs if run.labels.equals(best.labels)] == [53.6]
assert runs[0].labels.value_counts().max() == 30
""",
    "05": """
import numpy as np
assert tree.suggested_k == 3 and tree.steps[-1].second == ("Kredarica",)
assert table.drop(columns="padavine").corr().abs().min().min().round(2) == 0.85
assert labels[["Rateče", "Ljubljana", "Bovec", "Kredarica", "Portorož"]].tolist() == [1, 2, 3, 4, 5]
assert len(pairs[pairs > 0]) == 2 * 171
variances = np.linalg.eigvalsh(z.cov())
assert round(100 * variances[-2:].sum() / variances.sum(), 1) == 94.9
assert table["padavine"].agg(["min", "max"]).tolist() == [805, 2733]
assert table["dni_sneg"].agg(["min", "max"]).round().tolist() == [2, 265]
assert pairs.idxmin() == ("Bizeljsko", "Maribor")
assert tree.cut(3)[["Rateče", "Bovec", "Ljubljana", "Portorož"]].tolist() == [1, 1, 2, 2]
""",
    "06": """
assert all(tutor.kmeans(z, 5, starts=1, seed=s).vko > tutor.vko(z, ward) for s in range(6))
assert 15 <= fit.reached_best <= 35 and (fit.labels != ward).sum() == 13
assert z.index[labels != ward].tolist() == ["Bilje pri Novi Gorici"]
assert tutor.kmeans(z, 5, start=ward).labels.equals(ward)
assert tutor.relocate(z, ward).labels.equals(optimum.labels) and optimum.labels.equals(fit.labels)
assert tutor.vko(z.loc[["Kredarica", "Portorož"]], [1, 1]) > fit.vko
assert stirling2(19, 5, exact=True) // 10**9 == 147
assert 28.5e9 < stirling2(18, 5, exact=True) < 29e9
merges = [set(step.members) for step in tutor.agglomerate(d, "ward").steps]
assert {"Bilje pri Novi Gorici", "Ilirska Bistrica"} in merges
runs = [tutor.kmeans(z, 5, starts=1, seed=s) for s in range(6)]
shared = [(run.labels == run.labels["Kredarica"]).sum() > 1 for run in runs]
assert shared == [run.vko > 24 for run in runs] and sum(shared) == 3
""",
    "07": """
trees = {name: tutor.agglomerate(d, name) for name in linkages}
assert [n for n, t in trees.items() if t.steps[1].members == ("C", "D")] == ["complete", "ward"]
assert tutor.agglomerate(tutor.distances(field), "single").cut(2).tolist() == [1] * 23 + [2]
assert labels["a"] != labels["w"] and labels.value_counts().min() >= 9
assert inverted.levels.tolist() == [100, 81]
assert tied.cut(2).tolist() == [1, 1, 2, 2] and backwards.cut(2).tolist() == [1, 2, 2, 2]
smallest = {n: tutor.agglomerate(between, n).cut(3).value_counts().min() for n in linkages}
assert [n for n in linkages if smallest[n] < 5] == ["single", "average", "centroid", "median"]
assert chained.tolist() == [1] * 23 + [2] and len(z) == 342
stations = tutor.distances(tutor.normalize(datasets.stations()), "sqeuclidean")
assert {tutor.agglomerate(stations, n).steps[-1].second for n in linkages} == {("Kredarica",)}
""",
    "08": """
assert np.allclose(by_hand["n2"], tutor.normalize(area, "robust").iloc[:, 0])
fences = compare(rodents, "braycurtis", 3, datasets.classes("rodents"))
assert (fences > 0).sum(axis=1).tolist() == [1] * 5
assert (compare(plants, "matching", 4, datasets.classes("soybeans")) > 0).sum().sum() == 4
assert pd.crosstab(zoo.loc["worm"], zoo.loc["clam"]).to_numpy().tolist() == [[12, 1], [1, 1]]
assert len(rodents) == 24
""",
    "09": """
assert round(1 / 2 - (pair + others) / (2 * np.sqrt(own_1 * own_2)), 9) == 0.013077019
assert fit.labels.tolist() == tree.cut(3).tolist() == [1, 1, 1, 2, 2, 3, 3]
assert hc.order.tolist() == [4, 5, 6, 7, 2, 1, 3]
assert description["median"].to_numpy().tolist() == [[2.5, 4], [9.5, 1.75], [4.25, 10.5]]
assert f"{g1[3]:.12f}" == "113.675361661312" and g1.idxmax() == 3
assert np.allclose(tutor.read_table("hc_height.csv").iloc[:, -1], hc.height)
assert np.allclose(tutor.read_table("G1_results.csv").iloc[:, -1], g1)
assert matrix.stack().idxmax() == (5, 6) and round(matrix.loc[5, 6], 9) == 0.680073183
change = matrix[[2, 4]].min(axis=1) - matrix[[1, 4]].min(axis=1)
assert (change.index[change < 0].tolist(), change.index[change > 0].tolist()) == ([2, 6, 7], [1, 3])
""",
    "10": """
assert vko.diff().idxmin() == 2
assert sorted([*within, *between]) == sorted(d.condensed())
assert indices.gap(x, range(1, 5), "ward")["gap"].idxmax() == 3
assert tutor.choose_k(x, k=range(1, 5), indices="gap").choices == {"gap": 1}
chosen = list(choice.choices.values())
assert 5 not in chosen and chosen.count(3) == 3
assert (choice.choices["silhouette"], choice.choices["calinski_harabasz"]) == (2, 8)
assert test.pvalue < 1e-20
assert [n for n, k in tutor.choose_k(noise, "kmeans").choices.items() if k == 1] == ["gap"]
assert np.isclose(g1, indices.calinski_harabasz(x, three)) and np.isclose(kl, diff_3 / diff_4)
assert (smaller, larger, g3) == (36, 0, 0.5)
""",
    "11": """
assert (found.best.labels == 2).equals((species == "Gentoo").rename("cluster"))
assert set(found.table.head()["distance"]) == {"sqeuclidean"}
assert set(tutor.hinov(noisy, 3).informative) == set(z)
assert tutor.replicate(z, 2).mean > 0.97
assert max(range(2, 6), key=lambda k: tutor.replicate(even, k).mean) == 4
assert tutor.replicate(even, 4).mean > 0.65
assert len(found.table) == 4 * 368
lone = climates.best.labels
assert (lone == lone["Kredarica"]).sum() == 1
assert scores.filter(like="noise").abs().max() < 0.02 < 0.1 < scores.filter(like="mm").min()
""",
    "12": """
assert tree.suggested_k == tutor.choose_k(z, indices="S").choices["silhouette"] == 2
matched = pd.crosstab(everything["species"], labels)
assert matched.sum().tolist() == [162, 123, 57] and len(labels) - matched.max().sum() == 11
assert tutor.read_table("clusters.xlsx")["cluster"].count() == len(labels)
""",
}
