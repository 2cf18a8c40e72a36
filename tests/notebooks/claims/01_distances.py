says("a pencil: {} units, and {} variables", *points.shape)
says("A is at ({}, {}), B at ({}, {}), C at ({}, {}) and D at ({}, {})", *points.stack())
pairs = matrix.stack()
says("{} are the closest pair", pairs[pairs > 0].idxmin())
says("go {} to the right and {} up", *difference)
says("Manhattan is {} + {} = {}.", *difference.abs(), difference.abs().sum())
says("Squared Euclidean is {}", f"{difference['X']}² + {difference['Y']}² = {squared}")
says("its square root, {:.2f}", np.sqrt(squared))
a, c = points.loc["A"], points.loc["C"]
says("({}-{})^2 + ({}-{})^2 = {}$$", a["X"], c["X"], a["Y"], c["Y"], matrix.loc["A", "C"])
says("{} are the farthest apart, at {}.", pairs.idxmax(), pairs.max())
says("The diagonal is {},", set(np.diag(matrix)))
assert matrix.equals(d.to_frame().astype(int))
assert matrix.equals(matrix.T)


def nearest(t):
    return tutor.distances(t.loc[three]).to_frame()["Portorož"][1:].idxmin()


snow, rain = table.loc[three, "dni_sneg"], table.loc[three, "padavine"]
says("Maribor, inland, has {:.0f} months of it", snow["Maribor"] / 30)
assert snow.drop("Maribor").max() < 5
assert rain["Bilje"] > rain["Portorož"]
says("{}, by far", nearest(table))
says("Now it is {},", nearest(in_metres))
says("With all {} variables counting, {} is the nearer", z.shape[1], nearest(z))
assert nearest(table) == "Maribor"
assert nearest(in_metres) == nearest(z) == "Bilje"
assert np.allclose(z, tutor.normalize(in_metres))
given(r"\bar{x})^2}{n - 1}}$$")
given("A value of 0 is average")
given("divides by $n - 1$, as we want")
says("are {:.2f} standard deviations warmer", z.loc["Portorož", "temp_pmin"])
assert round(z.loc["Portorož", "temp_pmin"], 2) == 2.31
