package dev.steward.cli;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.recovery.UnfinishedWork;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description = "Finish the latest restore that was interrupted. To roll it back instead, use undo.")
final class RecoverCommand implements Runnable {
    @Parameters(
            paramLabel = "ENTRY",
            arity = "0..1",
            description = "The journal entry. Default: the latest unfinished one on this server.")
    @Nullable
    String entryId;

    private final Invocation invocation;

    RecoverCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Server server = invocation.server();
        Journal.Contents journal = invocation.journal().read();
        String problem = entryId == null
                ? "No restore on this server was left halfway."
                : "Entry " + entryId + " is no unfinished restore on this server.";
        var none = new Refusal(problem, Remedy.of("The journal lists all changes.", Action.SHOW_JOURNAL));
        JournalEntry entry = UnfinishedEntries.listedOn(journal, server.id()).stream()
                .filter(open -> entryId == null || open.id().equals(entryId))
                .findFirst()
                .orElseThrow(() -> journal.damage().orElse(none));
        invocation.carryOut(UnfinishedWork.finish(entry, invocation.journal(), server, invocation.job()));
    }
}
