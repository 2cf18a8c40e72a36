"""A student's own file, uploaded in a real JupyterLab."""

from playwright.sync_api import expect

from tutor import datasets


def upload(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a table").click()
    chooser.value.set_files(file)


def test_from_upload_to_script_and_back_the_next_day(lab, page, tmp_path):
    file = tmp_path / "postaje.csv"
    datasets.stations().to_csv(file, sep=";", decimal=",", encoding="cp1250")
    lab.run(page, "own.ipynb", "from tutor import widgets\nwidgets.explore()")
    output, sentence = page.locator(".jp-OutputArea").first, page.locator(".tutor-sentence")
    (tmp_path / "huge.csv").write_bytes(b"1,2,3\n" * 2_200_000)
    upload(page, tmp_path / "huge.csv")
    expect(sentence).to_contain_text("huge.csv: The file is too large")
    upload(page, file)
    expect(sentence).to_have_text("19 units in 3 clusters of sizes 7, 11, 1.")
    expect(output).to_contain_text("decimal comma")
    expect(output.locator("pre")).to_contain_text("tutor.read_table('postaje.csv')")

    output.locator(".widget-dropdown select").last.select_option("pam")
    expect(output.locator("pre")).to_contain_text("tutor.pam(d, 3)")
    output.get_by_role("button", name="padavine").click()
    expect(output.locator("pre")).not_to_contain_text("padavine")
    output.locator(".noUi-handle").press("ArrowRight")
    expect(sentence).to_contain_text("in 4 clusters")
    output.get_by_role("button", name="Write the report").click()
    expect(output).to_contain_text("Saved as 'postaje_report.html'")
    assert (lab.folder / "postaje.csv").read_bytes() == file.read_bytes()
    assert "tutor.pam(d, 4)" in (lab.folder / "postaje_report.html").read_text("utf-8")

    lab.command(page, "docmanager:save")
    page.goto("about:blank")
    lab.stop_kernels()
    lab.open(page, "own.ipynb")
    expect(sentence).to_contain_text("in 4 clusters")
    expect(sentence).to_be_visible()
    assert page.problems == []
