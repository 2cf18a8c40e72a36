from tutor.metrics.normalization import MAD_TO_SD

says("takes {} points through", len(x))
says("The units are named {} to {}.", x.index[0], x.index[-1])
given("to unit 1, and another to unit 2. If 1 and 2 stand")
given("a distance between 0 and 1")
given("It lies between 0 and 1")
given("the arrow from 2 to 1, times that from 1 to 2")
given("arrow to 1, times its arrow to 2")
given("once for 1 and once for 2")
given(r"$$d = \frac{1}{2} - \frac{\text{pair} + \text{others}}{2\sqrt")
given("be near 1/2, 0 or −1/2?")
says("Units {} are neighbours. Will", [matrix[2].drop(2).idxmin(), matrix[2].idxmin()])
says("Near {}/{}, which leaves", *(round(2 * fraction) / 2).as_integer_ratio())
says("a distance of {:.9f}:", matrix.loc[1, 2])
assert round(1 / 2 - (pair + others) / (2 * np.sqrt(own_1 * own_2)), 9) == 0.013077019

right, top = (sorted(x[name].nlargest(2).index) for name in x)
says("Units {} lie at the lower right, and {} at the top", right, top)
farthest = matrix.stack().idxmax()
says("two groups: {:.2f}, from unit {} to unit {}.", matrix.loc[farthest], *farthest)
assert farthest == (5, 6)
assert round(matrix.loc[5, 6], 9) == 0.680073183

given("Units 1 and 3 are neighbours, and 4 is far from both")
assert matrix[3].drop(3).idxmin() == 1
assert matrix.loc[4, [1, 3]].min() > 5 * matrix.loc[1, 3]
given("cheaper: 1 and 3, or 1 and 4?")
says("{}. Two medoids side by side", min([1, 3], [1, 4], key=cost))
first = min(x.index, key=lambda unit: cost([unit]))
built = min(cost([first, unit]) for unit in x.index)
partners = [unit for unit in x.index if cost([first, unit]) == built]
second = partners[0]
says("{}. Unit {} is the cheapest alone", fit.labels[first] == fit.labels[second], first)
says("As its partner, {} tie at {},", partners, built)
says("Unit {} was the best medoid on its own", first)
says("the best partner for {}.", second)
says(
    "Units {} have no medoid nearby", sorted(matrix[[first, second]].min(axis=1).nlargest(2).index)
)
says("Should medoid {} make way", first)
new = min(x.index, key=lambda unit: cost([unit, second]))
swapped = cost([new, second])
says("{}. Unit {} replaces {},", swapped < built, new, first)
says("the cost falls from {} to {}.", built, swapped)
assert list(tutor.pam(d, 2).medoids) == [new, second]
change = matrix[[new, second]].min(axis=1) - matrix[[first, second]].min(axis=1)
closer, farther = change.index[change < 0].tolist(), change.index[change > 0].tolist()
says("Units {} come closer to their medoid. Units {} end up", closer, farther)
assert (closer, farther) == ([2, 6, 7], [1, 3])

says("on {} other points", len(six))
assert len(tutor.pam(tutor.distances(six, "manhattan"), 2).steps) == 4  # One of them is a swap.
says("The {} groups that you saw", fit.labels.nunique())
says("as labels: {}.", " ".join(map(str, fit.labels)))
assert fit.labels.tolist() == tree.cut(3).tolist() == [1, 1, 1, 2, 2, 3, 3]
assert hc.order.tolist() == [4, 5, 6, 7, 2, 1, 3]
assert np.allclose(tutor.read_table("hc_height.csv").iloc[:, -1], hc.height)
says("names {} statistics", description.columns.unique(0).drop("size").size)
says("R's is {} times as large", MAD_TO_SD)
assert description["median"].to_numpy().tolist() == [[2.5, 4], [9.5, 1.75], [4.25, 10.5]]

given(r"G1 = \frac{B / (k - 1)}")
says("G1 for {} to {} clusters", g1.index[0], g1.index[-1])
says(
    "{}. It peaks at {} clusters, and {:.12f} is", g1.is_monotonic_increasing, g1.idxmax(), g1.max()
)
assert f"{g1[3]:.12f}" == "113.675361661312"
assert g1.idxmax() == 3
assert np.allclose(tutor.read_table("G1_results.csv").iloc[:, -1], g1)
