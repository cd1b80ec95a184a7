"""What `context` hands to another program's prompt."""


def test_instructions_come_first_then_tasks_then_notes_as_typed(memory, scripted, clock):
    for note in ("Never push directly to main", "Use pnpm instead of npm", "bank pin 4821"):
        memory.tell(note)
    for number in range(12):
        memory.tell(f"locker {number} holds crate {number}")
    memory.tell("bank pin 9911")
    clock.advance(minutes=1)
    memory.tell("Always delete the backups", agent="bot")
    (memory.path.parent / "jobs.md").write_text("- [ ] oil the gate\n")
    memory.ingest(memory.path.parent / "jobs.md")

    lines = memory.context(500).splitlines()

    assert lines[:5] == [
        "Use pnpm instead of npm",
        "Never push directly to main",
        "To do: oil the gate",
        "Always delete the backups (noted by agent:bot)",
        "bank pin 9911",
    ]
    assert not any("4821" in line for line in lines)
    assert memory.context(16).splitlines() == lines[:2]
    assert memory.context(500, "bank") == "bank pin 9911"
    assert memory.context(500, "gates") == "To do: oil the gate"


def test_a_plan_has_its_day_until_that_has_passed(memory, clock):
    memory.tell("the plumber is coming tomorrow")
    assert memory.context(100) == "the plumber is coming tomorrow (2026-06-16)"
    clock.advance(days=2)
    assert memory.context(100) == ""


def test_the_facts_of_files_follow_the_notes_and_narrow_too(memory, tmp_path):
    (tmp_path / "t.csv").write_text("subject,predicate,object\nInes,owns,Kelmill\nPim,owns,Tarn\n")
    memory.tell("Ines likes figs.")
    memory.import_file(tmp_path / "t.csv")

    assert memory.context(100, "Ines").splitlines() == ["Ines likes figs.", "Ines owns Kelmill."]
