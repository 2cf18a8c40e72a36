given("means for the years 1961–1990")
given("87(2), 299–310")
given("*Taksonomia* 14, 45–56")
says("shows the first {} rows", len(table.head()))
says("Bovec gets {} mm", rain["Bovec"])
says("{}, at the foot of the Julian Alps, is far above the mean, and the wettest", rain.idxmax())
assert rain.idxmax() == "Bovec"
assert rain["Bovec"] > rain.mean() + 2 * rain.std()
says("only two of the {} variables", table.shape[1])
cut = tutor.agglomerate(tutor.distances(tutor.normalize(table))).cut(2)
alone = cut.index[cut == 2]
says("{}. {} station stands alone: {},", len(alone) > len(cut) / 3, len(alone), alone)
assert alone.tolist() == ["Kredarica"]

# after: (12 + 15 + 21) / 3
says("The mean of the three numbers, {}.", _)

# after: (june - july) ** 2
says("With `june = {}` and `july = {}`", june, july)
says("It is {}. Without the brackets", (june - july) ** 2)
given("written as 2.5, as 2,5 or as 5/2")
