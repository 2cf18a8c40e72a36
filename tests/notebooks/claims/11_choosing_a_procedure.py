procedures = len(found.table.groupby(["normalization", "distance", "method"]))
says("search {} procedures", procedures)
says("### All {}", procedures)
says("which allows {}.", procedures)
assert len(found.table) == 4 * 368
winner = found.best.labels
says("There are {} species", species.nunique())
says("{}. Each row is one procedure", found.best.k)
says("The winner has {} clusters", found.best.k)
says("{}. Gentoo penguins are much larger", sorted(set(species[winner == 1])))
assert (winner == 2).equals((species == "Gentoo").rename("cluster"))
assert set(found.table.head()["distance"]) == {"sqeuclidean"}
plain, squared = (
    indices.silhouette(tutor.distances(z, name), winner) for name in ["euclidean", "sqeuclidean"]
)
says("{}. Squaring stretches", squared <= plain)
says("{} of the {} procedures find", found.partitions["procedures"].iloc[0], procedures)
influence = found.influence(3)
says("The {}: both of its bars", {influence["changed"].idxmax(), influence["agreement"].idxmin()})

lone = climates.best.labels
apart = lone == lone.value_counts().idxmin()
says("{} stations against {}.", (~apart).sum(), lone.index[apart])
assert (lone == lone["Kredarica"]).sum() == 1

says("each penguin {} more", noisy.shape[1] - z.shape[1])
clean, blurred = (
    tutor.agreement(tutor.agglomerate(tutor.distances(t), "ward").cut(3), species)
    for t in [z, noisy]
)
says("{}. The adjusted Rand index falls from {:.2f} to {:.2f}.", blurred >= clean, clean, blurred)
says("With the {} real measurements", (scores > 0.1).sum())
assert scores.filter(like="noise").abs().max() < 0.02 < 0.1 < scores.filter(like="mm").min()
assert set(tutor.hinov(noisy, 3).informative) == set(z)

real = pd.Series({k: tutor.replicate(z, k).mean for k in range(2, 6)})
fake = pd.Series({k: tutor.replicate(even, k).mean for k in range(2, 6)})
says("{} clusters of penguins come back", real.idxmax())
says("reaches {:.2f} at k = {},", fake.max(), fake.idxmax())
assert real[2] > 0.97
assert fake.idxmax() == 4
assert fake[4] > 0.65

says("at least {} stations", sizeable.min_size)
split = datasets.stations()["temp_pmax"].groupby(sizeable.best.labels).agg(["mean", "size"])
says("{} cold stations against {} milder", *split.sort_values("mean")["size"])
assert sizeable.best.value < climates.best.value
usual = {n: tutor.search(penguins[:n], k=2, normalizations="n1").min_size for n in (29, 30)}
says("From {} units on", [n for n, least in usual.items() if least > 1])
