from tutor._graphics.projection import plane_of

says("We take {} weather stations", len(table))
says("The units are {} stations", len(table))
given("means for 1961–1990")
says("Precipitation runs from {} to {} mm", *table["padavine"].agg(["min", "max"]))
says("snow from {:.0f} to {:.0f} days", *table["dni_sneg"].agg(["min", "max"]))
says("{:.1f}%. On the raw values", percentages["padavine"])
says("precipitation held {:.1f}% of the variance", percentages["padavine"])
says("Each is {}, so each variable", set(z.var().round(9)))
assert table["padavine"].agg(["min", "max"]).tolist() == [805, 2733]
assert table["dni_sneg"].agg(["min", "max"]).round().tolist() == [2, 265]

given("A **correlation** near 1 or −1")
cold = table.drop(columns="padavine").corr().abs()
says("Do our {} variables measure", table.shape[1])
says("correlate at {:.2f} or more", cold.min().min())
says("gets {} votes", (table.corr()["dni_sneg"].abs() > 0.8).sum())
assert cold.min().min().round(2) == 0.85
variances = np.linalg.eigvalsh(z.cov())
shown = 100 * variances[-2:].sum() / variances.sum()
says("Together they show {:.1f}%", shown)
assert round(shown, 1) == 94.9

says("{}, which is far from every other", pairs.groupby(level=0).min().idxmax())
says("In the lowlands of the east: {}.", pairs.idxmin())
says("With {} stations there are {} candidates", len(table), len(pairs) / 2)
says("{} stays alone until the last merge", tree.steps[-1].second)
assert len(pairs[pairs > 0]) == 2 * 171
assert pairs.idxmin() == ("Bizeljsko", "Maribor")
assert tree.suggested_k == 3
assert tree.steps[-1].second == ("Kredarica",)

three = tree.cut(3)
low, harsh = three == three["Ljubljana"], three == three["Rateče"]
on_vko = len(tree.levels) - np.diff(tree.levels).argmax()
on_heights = len(tree.levels) - np.diff(tree.to_scipy()[:, 2]).argmax()
says("the largest jump leaves {} clusters. In the heights", on_vko)
says("on the right, it leaves {}.", on_heights)
given('The paper reads "2 or 3"')
says("The {} are {} lowland stations", three.nunique(), low.sum())
says("{} that are colder or wetter, and {} alone", harsh.sum(), three.index[~low & ~harsh])
says("The tree suggests {} or {}.", on_vko, on_heights)
says("{} leave the colder stations", labels.index[harsh & (labels != labels["Rateče"])])
says("and {} leaves the lowlands", labels.index[low & (labels != labels["Ljubljana"])])
says("These are the {} groups", labels.nunique())
assert three[["Rateče", "Bovec", "Ljubljana", "Portorož"]].tolist() == [1, 1, 2, 2]
assert labels[["Rateče", "Ljubljana", "Bovec", "Kredarica", "Portorož"]].tolist() == [1, 2, 3, 4, 5]

places = datasets.station_locations()[labels == labels["Rateče"]]
north_west = (places["latitude"] >= 46) & (places["longitude"] < 14)
south = places["latitude"] < 45.8
assert (north_west | south).all()
says("But cluster {} is in {} pieces", labels["Rateče"], sum([north_west.any(), south.any()]))
given("what 100 days of snow are like")
means = table.groupby(labels).mean()
says("Clusters {} are about equally warm", labels[["Ljubljana", "Bovec"]])
assert (means.loc[2] - means.loc[3]).filter(like="temp").abs().max() < 1
says("{} get about twice as much", labels.index[labels == 3])
assert round(means.loc[3, "padavine"] / means.loc[2, "padavine"]) == 2

plane = plane_of(z)
heading = pd.DataFrame(plane.basis / np.hypot(*plane.basis.T)[:, None], z.columns)
cosines, along = heading @ heading.T, pd.DataFrame(plane.xy, z.index) @ heading.T
assert cosines.loc["temp_pmax", "temp_pmin"] > 0.99
assert cosines.loc["temp_pmax", "dni_sneg"] < -0.99
assert abs(cosines.loc["temp_pmax", "padavine"]) < 0.2
says("the opposite way, towards {}.", along["dni_sneg"].idxmax())
says("and points towards {}.", along["padavine"].idxmax())
says("{}: dark blue for both temperatures", z.abs().sum(axis=1).idxmax())
assert z.loc["Kredarica"].filter(like="temp").max() < -2.5 < 2.5 < z.loc["Kredarica", "dni_sneg"]
