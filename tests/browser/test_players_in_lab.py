"""The players in a real JupyterLab with default settings."""

import nbformat
import pytest
from playwright.sync_api import expect

SETUP = """import ipywidgets, tutor
from tutor import datasets, widgets
z = tutor.normalize(datasets.stations())"""
PLAYERS = [
    "widgets.ward(z)",
    "widgets.linkage(datasets.abcd())",
    "widgets.kmeans(z, 5)",
    "widgets.relocate(datasets.stations(), [1, 2] * 9 + [1])",
    "widgets.pam(z, 3)",
    "widgets.stations()",
]


def test_each_player_steps_and_plays_and_survives_a_night(lab, page):
    lab.run(page, "night.ipynb", SETUP, *PLAYERS)
    players = page.locator(".tutor-player:visible")
    expect(players).to_have_count(len(PLAYERS))
    for root in players.all():
        start = int(root.get_attribute("data-step"))
        root.locator(".tutor-next").click()
        expect(root).to_have_attribute("data-step", str(start + 1))
        page.keyboard.press("ArrowLeft")
        expect(root).to_have_attribute("data-step", str(start))
        root.get_by_label("Play").click()
        expect(root).not_to_have_attribute("data-step", str(start))
    lab.command(page, "docmanager:save")
    assert "widgets" not in nbformat.read(lab.folder / "night.ipynb", 4).metadata

    page.goto("about:blank")
    lab.stop_kernels()
    lab.open(page, "night.ipynb")
    for cell in page.locator(".jp-CodeCell").all()[1 : len(PLAYERS) + 1]:
        cell.scroll_into_view_if_needed()
        expect(cell.get_by_text("model not found")).to_be_attached()
        expect(cell.get_by_text("model not found")).to_be_hidden()
        cell.locator(".tutor-next").click()
        expect(cell.locator(".tutor-player")).not_to_have_attribute("data-step", "0")

    note = "node => getComputedStyle(node, '::before').content"
    assert "Run > Run All Cells" in page.locator("[data-film] .tutor-controls").last.evaluate(note)
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator("[name=linkage]")).to_be_enabled()
    expect(page.locator("[data-film]")).to_have_count(0)
    assert page.problems == []


def test_sentence_and_buttons_are_seen_together_on_a_laptop(lab, page):
    page.set_viewport_size({"width": 1366, "height": 625})
    lab.run(page, "laptop.ipynb", SETUP, "widgets.ward(z)")
    root = page.locator(".tutor-player:visible")
    root.evaluate("root => root.scrollIntoView({block: 'center'})")
    expect(root.get_by_text("each unit on its own")).to_be_in_viewport(ratio=1)
    expect(root.get_by_text("Make the cheapest merge")).to_be_in_viewport(ratio=1)


def test_an_untrusted_notebook_shows_one_picture(lab, page):
    lab.run(page, "mine.ipynb", SETUP, "widgets.ward(z)")
    page.locator(".tutor-player").wait_for()
    lab.command(page, "docmanager:save")
    notebook = nbformat.read(lab.folder / "mine.ipynb", 4)
    notebook.cells[0].source += "\n# edited elsewhere, so no longer signed"
    nbformat.write(notebook, lab.folder / "theirs.ipynb")
    lab.open(page, "theirs.ipynb")
    expect(page.locator(".jp-OutputArea img")).to_be_visible()
    assert page.locator(".jp-OutputArea").nth(1).inner_text().strip() == ""


@pytest.fixture
def kmeans(lab, page):
    lab.run(page, "kmeans.ipynb", SETUP, "widgets.kmeans(datasets.abcd(), 2, start=['A', 'D'])")
    return page.locator(".tutor-player:visible")


def test_a_leader_is_dragged_by_pointer_and_by_keys(kmeans, page):
    second, table = kmeans.locator(".tutor-handle").nth(1), kmeans.get_by_role("table")
    second.hover()
    page.mouse.down()
    unit = kmeans.locator("svg").get_by_text("B", exact=True).bounding_box()
    page.mouse.move(unit["x"], unit["y"], steps=20)
    expect(kmeans.locator(".tutor-sentence")).to_have_text("Each unit joins its nearest leader.")
    page.mouse.up()
    expect(kmeans).to_have_attribute("data-step", "1")
    # B has gone over to the second leader, whose column is the last.
    expect(table.get_by_role("row").nth(2).get_by_role("cell").last).to_have_css(
        "font-weight", "700"
    )
    dropped = table.text_content()
    second.press("ArrowRight")
    expect(table).not_to_have_text(dropped)
    assert kmeans.get_attribute("data-step") == "1"


def test_a_click_on_a_leader_that_slips_keeps_the_run(kmeans, page):
    kmeans.press("End")
    box = kmeans.locator(".tutor-handle").first.bounding_box()
    page.mouse.move(box["x"] + 15, box["y"] + 15)
    page.mouse.down()
    page.mouse.move(box["x"] + 16, box["y"] + 16)
    page.mouse.up()
    assert kmeans.locator(".tutor-handle").first.bounding_box() == box
    expect(kmeans.locator(".tutor-sentence")).to_contain_text("k-means stops")


def test_a_player_leaves_jupyters_keys_alone_and_is_saved_under_its_linkage(lab, page):
    lab.run(page, "keys.ipynb", SETUP, "widgets.linkage(datasets.abcd())", "'the next cell'")
    root = page.locator(".tutor-player:visible")
    menu = root.locator("[name=linkage]")
    menu.focus()
    menu.select_option("complete")
    expect(root.get_by_text("Complete linkage", exact=True)).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(root).to_have_attribute("data-step", "1")
    expect(menu).to_have_value("complete")
    root.locator(".tutor-sentence").click()
    page.wait_for_function("jupyterapp.shell.currentWidget.context.model.dirty")
    page.keyboard.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    page.keyboard.press("Shift+Enter")
    page.wait_for_function("jupyterapp.shell.currentWidget.content.activeCellIndex == 2")

    page.goto("about:blank")
    lab.stop_kernels()
    lab.open(page, "keys.ipynb")
    expect(root.get_by_text("Complete linkage", exact=True)).to_be_visible()


def test_a_unit_is_dragged_and_then_the_moves_are_made_by_hand(lab, page):
    lab.run(page, "what_if.ipynb", SETUP, "widgets.linkage(datasets.abcd())")
    root = page.locator(".tutor-player:visible")
    root.locator(".tutor-next").click()
    c, d = (root.locator(".tutor-handle").nth(row) for row in (2, 3))
    c.hover()
    start, end = c.bounding_box(), d.bounding_box()
    page.mouse.down()
    x = 0.25 * start["x"] + 0.75 * end["x"] + end["width"] / 2
    page.mouse.move(x, end["y"] + end["height"] / 2, steps=8)
    page.mouse.up()
    expect(root.locator(".tutor-sentence")).to_have_text("Merge C and D at level 0.25.")
    root.get_by_text("Put back").click()
    expect(root.locator(".tutor-sentence")).to_have_text("Merge A and B at level 1.")

    root.get_by_text("Try it yourself").click()
    root.get_by_label("[A,B] and C").click()
    # Outside a field, JupyterLab would take a digit as the order to make the cell a heading.
    page.keyboard.type("4")
    page.keyboard.press("Enter")
    expect(root.locator(".tutor-sentence")).to_contain_text("✓ Right. Merge [A,B] and C")
    assert page.problems == []


def test_k_and_the_start_change_and_a_lost_kernel_is_named(kmeans, lab):
    kmeans.locator("[name=k]").select_option("3")
    expect(kmeans.locator(".tutor-handle")).to_have_count(3)
    kmeans.locator(".tutor-next").click()
    kmeans.get_by_text("New start").click()
    expect(kmeans.locator(".tutor-sentence")).to_contain_text("Start with 3 leaders. Drag one")
    lab.stop_kernels()
    kmeans.get_by_text("New start").click()
    expect(kmeans.locator(".tutor-sentence")).to_contain_text("run this cell again")


def test_a_player_links_to_a_slider_in_a_box_and_keeps_its_keys(lab, page):
    cell = """player, slider = widgets.linkage(z), ipywidgets.IntSlider(max=18)
ipywidgets.link((player, "step"), (slider, "value"))
ipywidgets.HBox([player, slider])"""
    lab.run(page, "box.ipynb", SETUP, cell)
    root, readout = page.locator(".tutor-player"), page.locator(".widget-readout")
    root.locator(".tutor-stage").click()
    page.keyboard.press("End")
    expect(readout).to_have_text("18")
    assert root.evaluate("root => root === document.activeElement")
    assert root.bounding_box()["width"] > 400
    readout.fill("17")
    readout.press("Enter")
    expect(root).to_have_attribute("data-step", "17")
    root.locator("[name=linkage]").select_option("ward")
    expect(root.locator(".tutor-sentence")).to_contain_text("VKO rises")
    root.locator("[name=across]").select_option("padavine")
    expect(root.locator("svg").get_by_text("padavine")).to_be_visible()


def test_players_in_boxes_are_saved_and_give_way_to_a_kernel_that_still_runs(lab, page):
    cell = """inner = ipywidgets.HBox([widgets.ward(datasets.abcd())])
unshown = widgets.pam(z, 2)
ipywidgets.VBox([widgets.linkage(datasets.abcd()), inner, ipywidgets.IntSlider()])"""
    lab.run(page, "boxes.ipynb", SETUP, cell)
    players = page.locator(".tutor-player:visible")
    page.locator("[name=linkage]").select_option("complete")
    expect(players.first.get_by_text("Complete linkage", exact=True)).to_be_visible()
    lab.command(page, "docmanager:save")
    lab.open(page, "boxes.ipynb")
    expect(page.locator("[name=linkage]")).to_be_visible()
    expect(players).to_have_count(2)

    page.goto("about:blank")
    lab.stop_kernels()
    lab.open(page, "boxes.ipynb")
    expect(players).to_have_count(2)
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(players.first.get_by_text("Complete linkage", exact=True)).to_be_visible()
    players.last.locator(".tutor-next").click()
    expect(players.last).to_contain_text("VKO rises by 0.5")
    assert page.problems == []
