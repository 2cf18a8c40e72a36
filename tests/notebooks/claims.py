"""What each lesson says in words, as assertions that run after its last cell."""

CLAIMS = {
    "00": """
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
""",
    "05": """
assert tree.suggested_k == 3 and tree.steps[-1].second == ("Kredarica",)
assert table.drop(columns="padavine").corr().abs().min().min().round(2) == 0.85
assert labels[["Rateče", "Ljubljana", "Bovec", "Kredarica", "Portorož"]].tolist() == [1, 2, 3, 4, 5]
assert len(pairs[pairs > 0]) == 2 * 171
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
""",
    "07": """
assert [n for n, t in trees.items() if t.steps[1].members == ("C", "D")] == ["complete", "ward"]
assert tutor.agglomerate(tutor.distances(field), "single").cut(2).tolist() == [1] * 23 + [2]
assert labels["a"] != labels["w"] and labels.value_counts().min() >= 9
assert inverted.levels.tolist() == [100, 81]
assert tied.cut(2).tolist() == [1, 1, 2, 2] and backwards.cut(2).tolist() == [1, 2, 2, 2]
smallest = {n: tutor.agglomerate(between, n).cut(3).value_counts().min() for n in linkages}
assert [n for n in linkages if smallest[n] < 5] == ["single", "average", "centroid", "median"]
""",
    "08": """
assert np.allclose(by_hand["n2"], tutor.normalize(area, "robust").iloc[:, 0])
fences = compare(rodents, "braycurtis", 3, datasets.classes("rodents"))
assert (fences > 0).sum(axis=1).tolist() == [1] * 5
assert (compare(plants, "matching", 4, datasets.classes("soybeans")) > 0).sum().sum() == 4
""",
    "09": """
assert round(1 / 2 - (pair + others) / (2 * np.sqrt(own_1 * own_2)), 9) == 0.013077019
assert fit.labels.tolist() == tree.cut(3).tolist() == [1, 1, 1, 2, 2, 3, 3]
assert hc.order.tolist() == [4, 5, 6, 7, 2, 1, 3]
assert description["median"].to_numpy().tolist() == [[2.5, 4], [9.5, 1.75], [4.25, 10.5]]
assert f"{g1[3]:.12f}" == "113.675361661312" and g1.idxmax() == 3
assert np.allclose(tutor.read_table("hc_height.csv").iloc[:, -1], hc.height)
assert np.allclose(tutor.read_table("G1_results.csv").iloc[:, -1], g1)
""",
    "10": """
assert W.diff().idxmin() == 2
assert sorted([*within, *between]) == sorted(d.condensed())
assert indices.gap(x, range(1, 5), "ward")["gap"].idxmax() == 3
assert tutor.choose_k(x, k=range(1, 5), indices="gap").choices == {"gap": 1}
chosen = list(choice.choices.values())
assert 5 not in chosen and chosen.count(3) == 3
assert (choice.choices["silhouette"], choice.choices["calinski_harabasz"]) == (2, 8)
assert f_oneway(*groups).pvalue < 1e-20
assert [n for n, k in tutor.choose_k(noise, "kmeans").choices.items() if k == 1] == ["gap"]
""",
    "11": """
assert (found.best.labels == 2).equals((species == "Gentoo").rename("cluster"))
assert set(found.table.head()["distance"]) == {"sqeuclidean"}
assert set(tutor.hinov(noisy, 3).informative) == set(z)
assert tutor.replicate(z, 2).mean > 0.97
assert max(range(2, 6), key=lambda k: tutor.replicate(even, k).mean) == 4
assert tutor.replicate(even, 4).mean > 0.65
""",
    "12": """
assert tree.suggested_k == tutor.choose_k(z, indices="S").choices["silhouette"] == 2
matched = pd.crosstab(kept_back["species"], labels)
assert matched.sum().tolist() == [162, 123, 57] and len(labels) - matched.max().sum() == 11
assert tutor.read_table("clusters.xlsx")["cluster"].count() == len(labels)
""",
}
