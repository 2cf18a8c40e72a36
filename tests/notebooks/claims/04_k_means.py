assert leaders.to_numpy().tolist() == fit.centers.to_numpy().tolist()
assert squared_distances(leaders).idxmin(axis=1).equals(labels)
says("Do we reach {} again?", groups(fit.labels))
says("{}. Each unit is with its nearest leader", stuck.labels.equals(fit.labels))
says("VKO is {:.2f} where {} is possible", stuck.vko, tutor.optimal_partition(points, 2).vko)
assert stuck.labels.tolist() == [1, 1, 1, 2]

says("has {} made-up points in {} heaps", len(heaps), len(np.unique(middles, axis=0)))
runs = [tutor.kmeans(heaps, 4, starts=1, seed=s) for s in range(6)]
found = [run.vko for run in runs if run.labels.equals(best.labels)]
says("counts from {} to {}.", seed + 1 - len(runs), seed)
says("Will all {} starts find them?", len(runs))
says("{}. Only the run that ends at {:.1f} has found them", len(found) == len(runs), found)
says("The other {} are local optima", len(runs) - len(found))
says("runs up to {:,} starts", best.starts)
assert tutor.agreement(best.labels, np.arange(60) // 15) == 1
assert any(run.vko > 1.5 * best.vko for run in runs)
assert [round(vko, 1) for vko in found] == [53.6]
assert runs[0].labels.value_counts().max() == 30

relocated = tutor.relocate(points, stuck.labels)
says("Back to the dead end {}.", groups(stuck.labels))
says("{}. VKO falls from {:.2f} to {}.", relocated.vko < stuck.vko, stuck.vko, relocated.vko)
given("{n_q}{n_q+1}")
given("{n_p}{n_p-1}")
says("For C, $n_p = {}$ and $n_q = {}$", *stuck.labels.value_counts()[stuck.labels[["C", "D"]]])
assert own < other
assert relocated.labels.tolist() == [1, 1, 2, 2]

ring = np.arange(120) // 60
assert tutor.agreement(chains.cut(2), ring) == 1
assert 10 * tutor.agreement(tutor.kmeans(rings, 2).labels, ring) < 1
assert tutor.vko(rings, ring) > tutor.kmeans(rings, 2).vko
says("We multiply Y by {},", stretched["Y"].std() / heaps["Y"].std())
says("{}. It cuts the points into bands", sliced.labels.equals(best.labels))
bands = tutor.kmeans(stretched, 4).labels[heaps["Y"].sort_values().index]
assert (bands.diff() != 0).sum() <= 6
assert tutor.vko(stretched, best.labels) > sliced.vko

# after: squares.assign(nearest=labels)
on = squares.idxmin()
says("We take k = {}, and start the leaders on {}.", len(leaders), on)
says("Leader {} is on A, and leader {} on B.", *labels[["A", "B"]])
says("Which units go to leader {}?", labels["B"])
says("{}. Leader {} keeps only {}.", labels.index[labels == 2], labels["A"], on[1])
members = [f"{unit} ({x}, {y})" for unit, x, y in points[labels == 2].itertuples()]
says("Leader {} has {}. Where does it go? Does leader {} move?", labels["B"], members, labels["A"])

# after: leaders.round(2)
says("Leader {} stays on {}.", labels["A"], points.index[(points == leaders.loc[1]).all(axis=1)])
says("Leader {} now stands at ({:.2f}, {:.2f})", labels["B"], *leaders.loc[2])
says("Leader {} has walked away from B", labels["B"])

# after: squares.round(2).assign(nearest=labels)
says("B is {} from leader {} and", squares.loc["B"].min(), labels["B"])
says("and {:.2f} from leader {}, so it changes", squares.loc["B"].max(), squares.loc["B"].idxmax())
