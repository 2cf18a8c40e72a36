A, B, C, D = (matrix[unit] for unit in "ABCD")
says("{} merge at level {}.", single.steps[0].members, single.levels[0])
given("keeps its values above 0")
says("C is {} from A, but only {} from B", C["A"], C["B"])
says("Row A holds {} for C and D. Row B holds {}.", A[others], B[others])
row = np.minimum(A[others], B[others])
says('It is {}. <span class="python">`np.minimum`', row)
says("between C and D stays {},", C["D"])
given("Python counts from 0")
says("[A,B] is {} from C and {} from D, and C is {} from D", *row, C["D"])
second = single.steps[1]
says("{} joins [{},{}], since {} is the smallest", second.second, *second.first, second.level)
says("At {}, its distance to {}.", single.levels[2], D.drop("D").idxmin())
says("{} units took {} merges, at the levels {}.", len(points), len(single.steps), single.levels)
says("The levels are {}. Which", single.levels)
jump = np.diff(single.levels).argmax()
says("The jump from {} to {} is the largest", *single.levels[jump : jump + 2])
says("and leaves {} clusters: {}.", single.suggested_k, groups(single.cut()))
assert single.levels.tolist() == [1, 2, 4]
assert single.cut().tolist() == [1, 1, 1, 2]

says("{} merge first again", complete.steps[0].members)
says("Row A holds {}, and row B holds {}.", A[others], B[others])
row = np.maximum(A[others], B[others])
says("It is {}. The paper calls this the maximum", row)
joined = complete.steps[1].members
says("{}. C is now {} from [A,B] and only {} from D", "A" in joined, row["C"], C["D"])
says("so {} form a cluster of their own", joined)
one, other = groups(single.cut(2)), groups(complete.cut(2))
says("{}. Single linkage gives {}; complete linkage gives {}.", one == other, one, other)
assert complete.levels.tolist() == [1, 4, 17]
assert complete.cut().tolist() == [1, 1, 2, 2]


def cuts_with_c_at(x):
    moved = points.astype(float)
    moved.loc["C", "X"] = x
    apart = tutor.distances(moved, "sqeuclidean")
    return {groups(tutor.agglomerate(apart, name).cut(2)) for name in ("single", "complete")}


x, y = points.loc["C"]
says("With C at ({}, {}), both linkages give {}.", x - 0.5, y, cuts_with_c_at(x - 0.5))
says("With C at ({}, {}), both give {}.", x + 0.5, y, cuts_with_c_at(x + 0.5))
strip = [at for at in np.arange(1, 5, 0.01) if len(cuts_with_c_at(at)) > 1]
assert x - 0.5 < min(strip) < x < max(strip) < x + 0.5
says(
    "First the entry of {}, then that of [{},{}] and {}.", single.steps[0].members, *second.members
)

low = single.cut(height=1.5)
says("has its merges at {}.", single.levels)
given("at the height 1.5")
says("{}. Only the first merge lies below the cut, which leaves {}.", low.nunique(), groups(low))
