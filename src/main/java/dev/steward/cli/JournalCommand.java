package dev.steward.cli;

import dev.steward.failure.Failure;
import dev.steward.journal.EntryJson;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import picocli.CommandLine.Command;

@Command(name = "journal", description = "List the changes made from this machine, newest first.")
record JournalCommand(Invocation invocation, Output output) implements Runnable {

    @Override
    public void run() {
        Journal.Contents journal = invocation.journal().read();
        String none = journal.unreadable().isEmpty() ? "Nothing has been changed yet." : "No entry can be read.";
        var table = new TextTable<>(journal.listed(), none)
                .left("ENTRY", JournalEntry::id)
                .left("STATUS", journal::outcomeOf)
                .left("BY", entry -> entry.origin().localUser())
                .left("SERVER", entry -> entry.origin().address())
                .left("CHANGE", JournalEntry::title);
        output.list(table, entry -> EntryJson.write(entry).put("undone", journal.isUndone(entry)));
        journal.damage().ifPresent(Failure::raise);
    }
}
