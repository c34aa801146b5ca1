package dev.steward.cli;

import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Journal;
import dev.steward.json.JsonWriter;
import dev.steward.restore.AsideTable;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "aside", description = "The tables that restores and undos have set aside.")
final class AsideCommands {
    private final Invocation invocation;
    private final Output output;

    AsideCommands(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Command(name = "list", description = "List them with their sizes, newest first.")
    void list() {
        Journal.Contents journal = invocation.workbench().journal().read();
        List<AsideTable> all = all(journal);
        output.result(
                () -> JsonWriter.array(
                        all,
                        table -> JsonWriter.object()
                                .put("database", table.name().database())
                                .put("table", table.name().table())
                                .put("former_name", table.formerName().table())
                                .put("rows", table.rows())
                                .put("bytes", table.bytes())
                                .put("journal_entry", table.entry().id())),
                () -> new TextTable<>(all)
                        .left("TABLE", table -> table.name().toString())
                        .left("WAS", table -> table.formerName().toString())
                        .right("ROWS", table -> Amounts.number(table.rows()))
                        .right("SIZE", table -> Amounts.bytes(table.bytes()))
                        .left("ENTRY", table -> table.entry().id())
                        .orElse("Nothing is set aside."));
        journal.damage().ifPresent(Failure::raise);
    }

    @Command(name = "purge", description = "Drop some for good.")
    void purge(
            @Parameters(paramLabel = "D.T", arity = "1..*", description = "As aside list names them.")
                    List<String> tables) {
        List<AsideTable> all = all(invocation.workbench().journal().read());
        List<AsideTable> chosen = tables.stream()
                .distinct()
                .map(TableName::parse)
                .map(name -> all.stream()
                        .filter(table -> table.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new Refusal(
                                name + " is not a table that Steward has set aside.",
                                "steward aside list shows them.")))
                .toList();
        invocation.carryOut(AsideTable.purge(chosen, invocation.connection().server(), invocation.job()));
    }

    private List<AsideTable> all(Journal.Contents journal) {
        return AsideTable.all(journal, invocation.connection().server().session(invocation.job()));
    }
}
