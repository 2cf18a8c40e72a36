from tutor.selection.scoring import HARTIGAN_LIMIT

says("{} units have one variable, with the values {}: {} pairs", len(x), x, three.nunique())
says("here on the way to {} clusters", vko.diff().idxmin())
assert vko.diff().idxmin() == 2
given("(W_1 - W_k)/(k-1)")
assert np.isclose(g1, indices.calinski_harabasz(x, three))

given("is near 1 if it sits well")
says("C has the value {}. Its partner has {},", x["C"], x["D"])
says("the nearest other pair has {}.", x[["A", "B"]])
says("It is {:.2f}, so C sits well", (b - a) / max(a, b))

says("within clusters are {}. The other {} are {} or more", within, len(between), between.min())
says("It is {}, the best possible", indices.baker_hubert(d, three))
says("within clusters are {}. What is G3?", within)
says("It is {}, since the mean lies halfway", indices.hubert_levine(d, three))
assert sorted([*within, *between]) == sorted(d.condensed())
assert (smaller, larger, g3) == (36, 0, 0.5)

given("from $k$ clusters to $k + 1$")
says(r"with $H \le {}$", HARTIGAN_LIMIT)
given(r"{W_{k+1}} - 1\right)(n - k - 1)")
says("VKO goes {:.2f}, {}, {}, {}.", *vko.loc[1:4])
H = {k: (vko[k] / vko[k + 1] - 1) * (n - k - 1) for k in [1, 2, 3]}
says("At {}: the third cluster", min(k for k in H if H[k] <= HARTIGAN_LIMIT))
says("is worth {}, and the fourth only {}.", H[2], H[3])

given("the factor $k^{2/m}$")
given("(k-1)^{2/m} W_{k-1} - k^{2/m} W_k")
given(r"\mathrm{DIFF}_{k+1}")
assert np.isclose(kl, diff_3 / diff_4)

gaps = indices.gap(x, range(1, 5), "ward")
stop = tutor.choose_k(x, k=range(1, 5), indices="gap").choices
says("get past k = {}?", stop["gap"])
says(
    "It does not: {:.2f} is above {:.2f} − {:.2f}.",
    gaps.loc[1, "gap"],
    *gaps.loc[2, ["gap", "error"]],
)
says("The gap is largest at {},", gaps["gap"].idxmax())
assert gaps["gap"].idxmax() == 3
assert stop == {"gap": 1}

chosen = list(choice.choices.values())
says("How many of the {} indices", len(chosen))
says("{}. The silhouette says {},", chosen.count(5) or "none", choice.choices["silhouette"])
two = choice.labels(2)
says("which only sets {} apart", two.index[two == two.value_counts().idxmin()])
commonest = max(chosen, key=chosen.count)
says("{} indices say {}.", chosen.count(commonest), commonest)
says("A choice of {} is marked as an edge", min(choice.choices[name] for name in choice.at_edge))
assert 5 not in chosen
assert chosen.count(3) == 3
assert (choice.choices["silhouette"], choice.choices["calinski_harabasz"]) == (2, 8)

says("We scatter {} points", len(noise))
says("It returns {} tidy clusters", labels.nunique())
given("A p-value below 0.05")
says("{}: it finds overwhelming evidence", test.pvalue >= 0.05)
assert test.pvalue < 1e-20
on_noise = tutor.choose_k(noise, "kmeans").choices
seeing = [name for name, k in on_noise.items() if k == 1]
says("Only the {} statistic", seeing)
says("means that {}'s rule never stopped", [name for name, k in on_noise.items() if k is None])
assert seeing == ["gap"]

says("are of {} kinds", datasets.classes("farms").nunique())
falls = -pd.Series({count: tutor.kmeans(farms, count).vko for count in range(1, 7)}).diff()
says("a sharp elbow at {}.", (falls / falls.shift(-1)).idxmax())
curve = pd.Series([tutor.kmeans(z, count).vko for count in range(1, 11)])
assert (curve / curve.shift()).dropna().between(0.5, 0.8).all()
