from math import comb

X, Y = points["X"], points["Y"]
centres = points.groupby(labels).mean()
says("Take the clusters {}.", groups(pd.Series(labels, points.index)))
says("A and B have X = {}. C and D have X = {}.", X[["A", "B"]], X[["C", "D"]])
says("They are {}. With Y, the centres are ({}, {}) and ({}, {})", centres["X"], *centres.stack())
says("D adds ({} − {})² = {}.", X["D"], means.loc["D", "X"], squares.loc["D", "X"])
for name in points:
    terms = " + ".join(f"({points.loc[u, name]}-{means.loc[u, name]:g})^2" for u in points.index)
    says("{}: }} {} = {}$$", name, terms, by_variable[name])
assert squares.sum().tolist() == [2.5, 0]
says("nothing is lost and VKO is {}.", vko([1, 2, 3, 4]))
says("With one cluster it is {},", vko([1, 1, 1, 1]))
says("It is {} when every unit is alone", vko([1, 2, 3, 4]))

first, second, last = tree.steps
says("{} units offer {} **candidates**", len(points), comb(len(points), 2))
says("{} with {}, at {}.", *first.members, first.level)
says("so there are {} candidates", len(second.candidates()))
says("{} with {}, narrowly: {} against {:.2f}.", *second.members, second.level, vko([1, 1, 1, 2]))
says("raises VKO *by* {}, from {} *to* {}.", second.increase, first.level, second.level)
says("The level is {}, the whole variation", last.level)
says("the increase is {} − {} = {}.", last.level, second.level, last.increase)
says("The levels are {}. Where", tree.levels)
says("A cut in the largest jump gives {},", groups(tree.cut()))
says("have the centres ({}, {}) and ({}, {}).", *centres.stack())
says("Does this give their increase, {}?", last.increase)
assert tree.levels.tolist() == [0.5, 2.5, 9.75]
assert tree.cut().tolist() == [1, 1, 2, 2]
assert (gap**2).sum() == tree.steps[2].increase

cut = tutor.agglomerate(tutor.distances(moved), "ward").cut(2)
with_d, with_ab = (tutor.vko(moved, to) - first.level for to in ([1, 1, 2, 2], [1, 1, 1, 2]))
says("{}. With D at ({}, {}),", cut["C"] == cut["D"], *moved.loc["D"])
says("would raise VKO by {}, and merging C with [A,B] by only {:.2f}.", with_d, with_ab)
assert np.allclose(tree.to_scipy()[:, 2], np.sqrt([2 * step.increase for step in tree.steps]))
