from tutor.metrics.binary import SIMILARITIES
from tutor.metrics.normalization import MAD_TO_SD, NORMALIZATIONS

says("| median | {} × MAD", MAD_TO_SD)
says("for values from {} to {}", by_hand["n4"].min(), by_hand["n4"].max())
says("| n8 | {} | maximum", NORMALIZATIONS["n8"].center)
dividing = [code for code, rule in NORMALIZATIONS.items() if rule.needs_ratio_scale]
says("The codes {} to {} only divide", dividing[0], dividing[-1])
says("{} farms have {} hectares", len(area), area)
says("{}. The large farm inflates", by_hand.drop(columns="hectares")[:-1].std().idxmax())
assert np.allclose(by_hand["n2"], tutor.normalize(area, "robust").iloc[:, 0])

says("It is {} for the same partition", tutor.agreement(species, species))
given("about 0 for chance agreement")
says("It is {}. Only who is with whom", tutor.agreement([1, 1, 2, 2], ["b", "b", "a", "a"]))
raw = tutor.agglomerate(tutor.distances(datasets.penguins()), "ward").cut(3)
says("match the {} species?", species.nunique())
says("Poorly, at {:.2f}:", tutor.agreement(raw, species))

says("on {} desert plots", len(rodents))
given("from 0 for equal catches to 1 for no species in common")
given("one that both plots lack adds 0")
fences = compare(rodents, "braycurtis", 3, datasets.classes("rodents"))
says("The plots had {} treatments", len(fences))
assert (fences > 0).sum(axis=1).tolist() == [1] * 5
cluster_of = fences.idxmax(axis=1)
assert cluster_of["control"] == cluster_of["spectabilis_excluded"]
assert cluster_of.filter(like="kangaroo").nunique() == 1
assert cluster_of.nunique() == 3
assert len(rodents) == 24

says("Writing the grades as {}, {}, {} claims", *grades.unique())
says("{} for higher, {} for equal and {} for lower", *signs.loc[["A", "B", "D"], "B"])
says("the top grade, {}, as {}.", grades.max(), recoded.max())
euclidean = [tutor.distances(g).to_frame().loc["A", "D"] for g in (grades, recoded)]
says("leaps from {} to {}.", *euclidean)
says("GDM2 stays at {},", {before.loc["A", "D"], after.loc["A", "D"]})

biopsies = datasets.biopsies()
says("graded {} features of breast tissue", biopsies.shape[1])
says("each from {} to {}.", set(biopsies.min()), set(biopsies.max()))
strays = compare(biopsies, "gdm2", 2, datasets.classes("biopsies")).min(axis=1)
says("Only {} benign samples and {} malignant", strays["benign"], strays["malignant"])

diseases = compare(plants, "matching", 4, datasets.classes("soybeans")) > 0
says("tell {} diseases apart", len(diseases))
says("{}. Each disease gets a cluster", diseases.sum().sum() == len(diseases))
assert diseases.sum().sum() == 4

given("Both distances here are 1 minus")
given(r"\text{matching} = 1 -")
given(r"\text{Jaccard} = 1 -")
given("when a 1 says more than a 0")
traits = pd.crosstab(zoo.loc["worm"], zoo.loc["clam"]).to_numpy()
says("share {} trait, have {} each of their own", traits[1, 1], {traits[0, 1], traits[1, 0]})
says("both lack {}, such as hair and fins", traits[0, 0])
assert not zoo.loc[["worm", "clam"], ["hair", "fins"]].any(axis=None)
assert traits.tolist() == [[12, 1], [1, 1]]
says("they are close, at {:.2f}.", tutor.distances(zoo, "matching").to_frame()["worm"]["clam"])
says("far apart, at {:.2f}.", tutor.distances(zoo, "jaccard").to_frame()["worm"]["clam"])
says("two of {} similarities", len(SIMILARITIES))
given("the distance $1 - s$")
given(r"give $\sqrt{1 - s}$")
by_name, by_code = (tutor.distances(zoo, name).to_frame() for name in ("jaccard", "b1"))
assert np.allclose(by_code, np.sqrt(by_name))
measured = datasets.penguins()
assert np.allclose(tutor.normalize(measured, "n2").median(), 0)
assert not np.allclose(tutor.normalize(measured, "weber").median(), 0)

assert by_hand["n2"].max() > 5 * by_hand["n1"].max()
says("These {} farms are made up, so we know that there are {} kinds", len(farms), kinds.nunique())
says("keep the {} farms that have all {} numbers", *amounts.shape)
assert (amounts[skewed].skew() > 2).all()
assert abs(amounts["grassland"].skew()) < 1
given("From 5 to 10 hectares")
given("from 100 to 105 is not")
tried = [tutor.normalize(amounts, "n1"), tutor.normalize(amounts, "n2"), scaled]
cuts = [tutor.agglomerate(tutor.distances(each), "ward").cut(3) for each in tried]
scores = [tutor.agreement(cut, kinds) for cut in cuts]
says("n1 agrees at {:.2f}, n2 at only {:.2f}, and n1 after logarithms at {}.", *scores)
extremes = [each.abs().max(axis=None) for each in tried[:2]]
says("value is {:.1f} under n1, and n2 pushes one out to {:.1f}.", *extremes)
given("adds 1 first")

says("also have {} categories", farms.shape[1] - amounts.shape[1])
given("each variable from 0 to 1")
given("scores 0 if equal and 1 if not")
gower = tutor.distances(farms, "gower").explain("F001", "F007").value
says("By {}, the variables that both farms have. The distance is {:.2f}.", len(terms), gower)
assert np.isclose(terms.mean(), gower)
assert terms["region"] > terms.sum() / 2
patches = tutor.agglomerate(mixed, "average").cut(8)
assert (pd.crosstab(datasets.classes("farms"), patches) > 2).sum(axis=1).max() > 2
for category in ("region", "organic"):
    assert pd.crosstab(farms[category], patches).max().sum() > 0.9 * farms[category].count()
says("the {} kinds stand apart", kinds.nunique())
assert tutor.agreement(tutor.pam(weighted, 3).labels, datasets.classes("farms")) > 0.95

shapes = tutor.distances(yields.T, "correlation").to_frame()["A"].round(9)
given("is $1 - r$")
says("from {} for the same shape to {} for the opposite", shapes["B"], shapes["C"])
says("yields {} times as much", set(yields["B"] / yields["A"]))
says("{}, at {}, while C is at {}.", shapes[1:].idxmin(), shapes["B"], shapes["C"])
says("distance would choose {}.", tutor.distances(yields.T).to_frame()["A"][1:].idxmin())
