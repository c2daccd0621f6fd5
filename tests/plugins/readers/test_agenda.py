"""Agendas as people write them."""

import docx
import pytest

import segkit
from segkit.reading.agendas import read_agenda


def outline(given):
    return [
        [item.title, *(subitem.title for subitem in item.subitems)] if item.subitems else item.title
        for item in read_agenda(given)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Budget\nHiring plan\nOffice move\n",
        "Budget\n\nHiring plan\n\nOffice move\n",
        "Weekly sync\n\nBudget\nHiring plan\nOffice move\n",
        "Agenda:\nBudget\nHiring plan\nOffice move\n",
        "Agenda for 3 May\nBudget\nHiring plan\nOffice move\n",
        "Weekly sync\n- Budget\n- Hiring plan\n- Office move\nSee you there!\n",
        "•\tBudget\n•\tHiring plan\n•\tOffice move\n",
        " 9. Budget\n10. Hiring plan\n11) Office move\n",
        "1. Budget\nAnn will show the figures.\n2. Hiring plan\n3. Office move\n",
        "I. Budget\nII. Hiring plan\nIII. Office move\n",
        "Item 1: Budget\nItem 2: Hiring plan\nItem 3: Office move\n",
        "- [ ] Budget\n- [x] Hiring plan\n- [X] Office move\n",
        "☐ Budget\n☑ Hiring plan\n☐ Office move\n",
        "# Sync\n* [Budget](https://a.example/1)\n* **Hiring plan**\n* Office move https://a.example\n",
        "# Agenda\n## Budget\nSome words.\n## 2. Hiring plan\n## Office move\n",
        "# Sync\nDate: 3 May\n## Attendees\n- Ann\n## Agenda\n- Budget\n- Hiring plan\n"
        "- Office move\n## Notes\n- None yet\n",
        "Date: 3 May\nAttendees:\n- Ann\n- Bo\n\n1. Budget\n2. Hiring plan\n3. Office move\n",
        "- Agenda\n  - Budget\n  - Hiring plan\n  - Office move\n",
        "Agenda: Budget, Hiring plan, Office move\n",
        "00:00 Budget\n(12:30) Hiring plan\n1:02:03 - Office move\n",
        "| # | Topic | Owner |\n|--|--|--|\n| 1 | Budget | Ann |\n| 2 | Hiring plan | |\n"
        "| 3 | Office move | Bo |\n",
    ],
)
def test_every_kind_of_list_gives_the_same_items(text):
    assert outline(text) == ["Budget", "Hiring plan", "Office move"]


@pytest.mark.parametrize(
    "text",
    [
        "Budget\n  Travel\n  Laptops\nHiring\n",
        "Budget\n\tTravel\n\t\tLaptops\nHiring\n",
        "- Budget\n  - Travel\n  - Laptops\n- Hiring\n",
        "1. Budget\n   1. Travel\n   2. Laptops\n2. Hiring\n",
        "1. Budget\na) Travel\nb) Laptops\n2. Hiring\n",
        "1. Budget\n1.1 Travel\n1.2 Laptops\n2. Hiring\n",
        "Budget:\n- Travel\n- Laptops\nHiring\n",
        "# Sync\n## Budget\n- Travel\n- Laptops\n## Hiring\n",
        ["Budget", ["Travel", "Laptops"], "Hiring"],
        ["1. Budget", "  Travel", "  Laptops", segkit.AgendaItem("Hiring")],
    ],
)
def test_nested_items(text):
    assert outline(text) == [["Budget", "Travel", "Laptops"], "Hiring"]


@pytest.mark.parametrize(
    ("line", "title", "owners", "minutes"),
    [
        ("Budget - Ann, 10 min", "Budget", ("Ann",), 10),
        ("Budget (Ann Lee & Bo, 10 minutes)", "Budget", ("Ann Lee", "Bo"), 10),
        ("Budget (10') – Ann, Bo", "Budget", ("Ann", "Bo"), 10),
        ("Budget [1h 30m] @ann", "Budget", ("ann",), 90),
        ("Budget 5 mins", "Budget", (), 5),
        ("10:45-11:05 Budget, owner: Ann", "Budget", ("Ann",), 20),
        ("15 min: Budget", "Budget", (), 15),
        ("Budget - next steps (5 min)", "Budget - next steps", (), 5),
        ("Budget - Marketing", "Budget - Marketing", (), None),
        ("Raise 10m", "Raise 10m", (), None),
        ("The 5 minute rule", "The 5 minute rule", (), None),
        ("EIP-4844: 2024 plan", "EIP-4844: 2024 plan", (), None),
        ("Date: when to launch", "Date: when to launch", (), None),
        ("Agenda", "Agenda", (), None),
        ("预算（10分钟）", "预算", (), 10),
    ],
)
def test_owners_and_minutes(line, title, owners, minutes):
    assert read_agenda([line]) == (segkit.AgendaItem(title, owners, minutes),)


def test_an_item_about_the_agenda_is_not_its_heading():
    lines = ["Apologies", "Approval of the agenda", "Venue", "Other topics", "Close"]
    assert outline("\n".join(lines)) == lines


def test_word_lists_and_tables(tmp_path):
    listed = docx.Document()
    listed.add_heading("Board meeting", 0)
    for text, style in [("Budget", ""), ("Travel", " 2"), ("Hiring", "")]:
        listed.add_paragraph(text, f"List Number{style}")
    listed.save(tmp_path / "list.docx")
    assert outline(tmp_path / "list.docx") == [["Budget", "Travel"], "Hiring"]

    tabled = docx.Document()
    rows = [("Who", "Item", "Minutes"), ("Ann", "Budget", "10"), ("", "Hiring", "5 min")]
    for row, texts in zip(tabled.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    tabled.save(tmp_path / "table.docx")
    assert read_agenda(tmp_path / "table.docx") == (
        segkit.AgendaItem("Budget", ["Ann"], 10),
        segkit.AgendaItem("Hiring", minutes=5),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(tmp_path, encoding):
    text = "• Réunion générale\r\n• Pénibilité à l'été\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert outline(tmp_path / "a.txt") == ["Réunion générale", "Pénibilité à l'été"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no agenda item"),
        (b"# Agenda\n\n- \n---\n", "holds no agenda item"),
        (b"%PDF-1.7\n\x00\x01\x02", "PDF"),
        (b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n", "subtitles"),
        (b"- item\n" * 201, "limit is 200"),
    ],
)
def test_an_empty_or_unreadable_agenda_is_an_error(tmp_path, content, cause):
    (tmp_path / "a.md").write_bytes(content)
    with pytest.raises(segkit.InputError, match=rf"a\.md.*{cause}"):
        read_agenda(tmp_path / "a.md")
