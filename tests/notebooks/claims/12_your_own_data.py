given("Never write 0 for")
given("and 1 is full agreement")
given("The nearer to 0")
assert (analysis.chosen["normalization"], d.metric) == ("n1", "euclidean")
assert analysis.k == tutor.choose_k(d, analysis.method).choices["silhouette"]
assert tutor.read_table(workbook)["cluster"].dropna().eq(labels).all()
assert "Yours to write" in report.read_text("utf-8")
