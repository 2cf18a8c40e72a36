BILJE = "Bilje pri Novi Gorici"
wards_vko = tutor.vko(z, ward)
runs = [tutor.kmeans(z, 5, starts=1, seed=s) for s in range(6)]
says("run {:,} starts, and rebuild", fit.starts)
says("beat Ward's {:.2f}?", wards_vko)
says("All {} runs converged, and all {} are worse", seed + 1, sum(r.vko > wards_vko for r in runs))
assert all(run.vko > wards_vko for run in runs)
shared = [(run.labels == run.labels["Kredarica"]).sum() > 1 for run in runs]
lowest = min(run.vko for run, crowded in zip(runs, shared, strict=True) if crowded)
says("in the {} runs above that ended over {}.", sum(shared), int(lowest))
assert shared == [run.vko > 24 for run in runs]
assert sum(shared) == 3

given("The authors ran 1,000 starts")
share = np.mean([tutor.kmeans(z, 5, starts=1000, seed=s).reached_best / 1000 for s in range(10)])
percent = int(100 * share)
says("Only about {} or {} in a hundred", percent, percent + 1)
assert 15 <= fit.reached_best <= 35
says("The best VKO is {:.2f}, a little below", fit.vko)
says("brings back all {} stations", len(z))
given("Will 10 starts be enough? Will 3,000 find")
few, *many = (tutor.kmeans(z, 5, starts=count) for count in (10, 100, 1000, starts))
says("{} starts stop at {:.2f}. From {} on,", few.starts, few.vko, many[0].starts)
assert all(run.labels.equals(fit.labels) for run in many)
says("Ward's cut into {} clusters can be improved", three.nunique())
assert tutor.relocate(z, three).vko < tutor.vko(z, three)
says("How many of the {} stations", len(z))
says("{} of the {}. But look", (fit.labels != ward).sum(), len(z))
assert (fit.labels != ward).sum() == 13
pieces = fit.labels.groupby(ward).nunique()
says("Only Ward's cluster {} is split", pieces.index[pieces > 1])
says("Only {}: {}.", len(moved), [name.split()[0] for name in moved.index])
says("and {} station changes sides", len(moved))
assert z.index[labels != ward].tolist() == [BILJE]
company = labels.index[labels == labels[BILJE]]
says("left the lowlands, and joined {}.", company.drop(BILJE))
says("Cluster {} now holds the {} mildest stations", labels[BILJE], len(company))
assert set(z[["temp_pmax", "temp_pmin"]].sum(axis=1).nlargest(2).index) == set(company)

home, coast = ward[BILJE], ward["Portorož"]
n_p, n_q = (ward == home).sum(), (ward == coast).sum()
d_p, d_q = squares[home], squares[coast]
says("{}. Bilje is {:.3f} from its own centre (cluster {})", d_q < d_p, d_p, home)
says("and {:.3f} from Portorož (cluster {})", d_q, coast)
assert tutor.kmeans(z, 5, start=ward).labels.equals(ward)
says("Bilje's cluster has {} stations", n_p)
says("Leaving saves {}/{} × {:.3f}.", n_p, n_p - 1, d_p)
says("Joining costs {}/{} × {:.3f}.", n_q, n_q + 1, d_q)
says("saves {:.3f}, and joining costs {:.3f}", n_p / (n_p - 1) * d_p, n_q / (n_q + 1) * d_q)
says("{} other stations hold the centre", n_p - 1)
assert tutor.relocate(z, ward).labels.equals(optimum.labels)

others = to_bilje.drop(BILJE)
says("{} is Bilje's nearest station, at {:.2f}", others.idxmin(), others.min())
says("against {:.2f} for Portorož", others["Portorož"])
merges = [set(step.members) for step in tutor.agglomerate(d, "ward").steps]
assert {BILJE, "Ilirska Bistrica"} in merges

says("can {} stations be split into {} clusters?", len(z), ward.nunique())
says("More than {} billion", ways // 10**9)
says("already cost more than {:.2f},", fit.vko)
together = tutor.vko(two, [1, 1])
says("{}: they alone cost {:.1f}.", together <= fit.vko, together)
says("as {} units have: almost {} billion", len(z) - 1, np.ceil(stirling2(len(z) - 1, 5) / 10**9))
says("{}. Table 3 has the lowest VKO", not optimum.labels.equals(fit.labels))
assert tutor.vko(z.loc[["Kredarica", "Portorož"]], [1, 1]) > fit.vko
assert stirling2(19, 5, exact=True) // 10**9 == 147
assert 28.5e9 < stirling2(18, 5, exact=True) < 29e9
assert optimum.labels.equals(fit.labels)

says("highs of {} °C, lows of {} °C, {} mm of precipitation and {} days of snow", *new)
says("{}, the wet valleys", fit.labels.index[fit.labels == nearest])
assert fit.predict(tutor.normalize(new, like=stations)).tolist() == [nearest]
