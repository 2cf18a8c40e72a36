given("Never write 0 for")
given("0 and 1 for no and yes")
lost = chosen.drop(table.index)
says("The count was {} for every variable", set(chosen.count()))
says("How many of the {} penguins", len(everything))
says("Only {}: the same {} birds", len(lost), lost.isna().all(axis=1).sum())
says("lack all {} measurements", chosen.shape[1])

species = everything["species"]
silhouettes_k = tutor.choose_k(z, indices="S").choices["silhouette"]
says("The penguins are of {} species", species.nunique())
says("{}, it suggests {}.", tree.suggested_k == species.nunique(), tree.suggested_k)
says("the tree and the silhouette favour {} clusters", {tree.suggested_k, silhouettes_k})
says("We take {}, because", k)
assert tree.suggested_k == silhouettes_k == 2
assert len(set(tutor.choose_k(z, linkage, metric).choices.values())) > 1

given("where 1 is full agreement")
given("The nearer to 0")
with_pam, halves = tutor.agreement(labels, second), tutor.replicate(z, k, linkage, metric).mean
says("{:.2f} with PAM, and {:.2f} between halves", with_pam, halves)

matched = pd.crosstab(species, labels)
strays = species[labels.index][species[labels.index] != labels.map(matched.idxmax())]
says("but for {} {} penguins", len(strays), set(strays))
says("that went with the {}", {f"{name}s" for name in labels[strays.index].map(matched.idxmax())})
assert matched.sum().tolist() == [162, 123, 57]
assert len(labels) - matched.max().sum() == 11
assert tutor.read_table("clusters.xlsx")["cluster"].count() == len(labels)

means, sizes = table.groupby(labels).mean(), labels.value_counts()
large = means["body_mass_g"].idxmax()
short, long = means["bill_length_mm"].drop(large).sort_values().index
assert means["bill_depth_mm"].idxmin() == large
says("We grouped {} penguins by {} body measurements", *table.shape)
says("leaving out {} birds", len(lost))
says("The silhouette favoured {} clusters; we chose {},", silhouettes_k, k)
says("small short-billed birds ({})", sizes[short])
says("large birds with shallow bills ({})", sizes[large])
says("small long-billed birds ({})", sizes[long])
says("(adjusted Rand {:.2f}), as did random halves ({:.2f})", with_pam, halves)
says("except for {} birds", len(strays))
