package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.activity.Activity;
import dev.steward.activity.DetachedPart;
import dev.steward.activity.Disk;
import dev.steward.activity.KillMutation;
import dev.steward.activity.MaskedRows;
import dev.steward.activity.PartPlans;
import dev.steward.activity.Statement;
import dev.steward.activity.Statements;
import dev.steward.activity.TableMutation;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "activity",
        description =
                "Show unfinished mutations, detached parts, disks, and the statements that changed tables. Kill a mutation, or attach parts.")
final class ActivityCommand implements Runnable {
    private static final int LONGEST_CELL = 160;

    @Parameters(paramLabel = "D.T", arity = "0..1", description = "Only this table.")
    @Nullable
    String table;

    @Option(names = "--kill", paramLabel = "ID", description = "Kill this mutation of the table.")
    @Nullable
    String kill;

    @Option(
            names = "--attach",
            paramLabel = "PART",
            description = "Attach this detached part to the table. Repeatable.")
    List<String> attach = new ArrayList<>();

    @Option(
            names = "--accept-loss",
            description = "Go ahead even if rows may be duplicated or become unreadable as the refusal describes.")
    boolean acceptLoss;

    @Option(names = "--force", description = "Leave a part attached even if the table had its rows already.")
    boolean force;

    private final Invocation invocation;
    private final Output output;

    ActivityCommand(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Override
    public void run() {
        TableName name = table == null ? null : TableName.parse(table);
        if (kill == null && attach.isEmpty()) {
            show(name);
            return;
        }
        if (name == null || (kill != null && !attach.isEmpty())) {
            throw new BadInput("Give a table, and either --kill or --attach.", "See steward activity --help.");
        }
        Server server = invocation.server();
        invocation.carryOut(
                kill != null
                        ? KillMutation.plan(name, kill, acceptLoss, server, invocation.job())
                        : PartPlans.attach(name, attach, acceptLoss, force, server, invocation.job()));
    }

    private void show(@Nullable TableName name) {
        Session session = invocation.session();
        StateTables meltano = invocation.tables();
        Activity activity = name == null ? Activity.ofAll(meltano, session) : Activity.of(name, session);
        Statements statements = name == null ? Statements.ofAll(meltano, session) : Statements.of(name, session);
        if (name != null) {
            Activity.requireKnown(name, statements, session);
        }
        List<Note> gaps = Stream.concat(activity.gaps().stream(), statements.gaps().stream())
                .distinct()
                .toList();
        List<Failure> unread = gaps.stream()
                .filter(Note::isWarning)
                .map(gap -> new Failure(gap.text(), ""))
                .toList();
        output.result(() -> json(activity, statements, gaps), () -> text(activity, statements, unread.isEmpty()));
        gaps.stream().filter(gap -> !gap.isWarning()).forEach(output::tell);
        Failure.together(unread).ifPresent(Failure::raise);
    }

    private JsonObject json(Activity activity, Statements statements, List<Note> gaps) {
        Function<MaskedRows, JsonObject> masked =
                rows -> JsonObject.naming(rows.table()).put("parts", rows.parts());
        return new JsonObject()
                .putEach("mutations", activity.mutations(), this::json)
                .putEach("detached_parts", activity.detachedParts(), this::json)
                .putEach("masked_rows", activity.masked(), masked)
                .putEach("disks", activity.disks(), this::json)
                .putEach("statements", statements.all(), this::json)
                .putEach("gaps", gaps, Note::text);
    }

    private JsonObject json(TableMutation mutation) {
        return JsonObject.naming(mutation.table())
                .put("mutation_id", mutation.id())
                .put("command", output.guarded(String.join(", ", mutation.commands())))
                .put("created_at", mutation.createdAt())
                .put("parts_to_do", mutation.partsToDo())
                .put("failing", mutation.isFailing())
                .put("error", mutation.isFailing() ? output.guarded(mutation.failure()) : null);
    }

    private JsonObject json(DetachedPart part) {
        return JsonObject.naming(part.table())
                .put("name", part.name())
                .put("partition", part.partition())
                .put("reason", part.reason())
                .put("broken", part.isBroken())
                .put("disk", part.disk())
                .put("bytes", part.bytes());
    }

    private JsonObject json(Disk disk) {
        return JsonObject.of("name", disk.name())
                .put("free_bytes", disk.freeBytes())
                .put("total_bytes", disk.totalBytes())
                .put("nearly_full", disk.isNearlyFull());
    }

    private JsonObject json(Statement statement) {
        return JsonObject.of("started_at", statement.startedAt())
                .put("user", statement.user().isEmpty() ? null : statement.user())
                .put("kind", statement.targets().verb())
                .put("query", output.guarded(statement.text()))
                .put("failed", statement.failed())
                .put("tables", statement.targets().tables())
                .put("databases", statement.targets().databases());
    }

    /** A list that could not be read is empty too, so then no list is called empty. */
    private String text(Activity activity, Statements statements, boolean allWasRead) {
        var mutations = new TextTable<>(activity.mutations(), "No unfinished mutation was found.")
                .left("TABLE", TableMutation::table)
                .left("MUTATION", TableMutation::id)
                .left("STARTED", TableMutation::createdAt)
                .right("PARTS TO DO", TableMutation::partsToDo)
                .left("COMMAND", mutation -> brief(String.join(", ", mutation.commands())))
                .left("STATE", mutation -> mutation.isFailing() ? "failing: " + brief(mutation.failure()) : "running");
        var parts = new TextTable<>(activity.detachedParts(), "No detached part was found.")
                .left("TABLE", DetachedPart::table)
                .left("DETACHED PART", DetachedPart::name)
                .right("SIZE", part -> Amounts.bytes(part.bytes()))
                .left("REASON", part -> part.reason().isEmpty() ? "detached by a user" : part.reason());
        var masked = new TextTable<>(activity.masked(), "No deleted rows were found on disk.")
                .left("TABLE", MaskedRows::table)
                .right("PARTS WITH DELETED ROWS", MaskedRows::parts);
        var disks = new TextTable<>(activity.disks(), "No disk was found.")
                .left("DISK", Disk::name)
                .right("FREE", disk -> Amounts.bytes(disk.freeBytes()))
                .right("SIZE", disk -> Amounts.bytes(disk.totalBytes()))
                .left("USED", disk -> disk.percentUsed() + "%" + (disk.isNearlyFull() ? ", nearly full" : ""));
        var changes = new TextTable<>(statements.all(), "No statement that changed a table was found.")
                .left("STARTED", Statement::startedAt)
                .left("USER", statement -> statement.user().isEmpty() ? "unknown" : statement.user())
                .left("STATEMENT", statement -> (statement.failed() ? "(failed) " : "") + brief(statement.text()));
        return Stream.of(mutations, parts, masked, disks, changes)
                .filter(list -> allWasRead || !list.rows().isEmpty())
                .map(TextTable::text)
                .collect(joining("\n\n"));
    }

    /** Masks first, because a secret that is cut in two would not be recognised. */
    private String brief(String sql) {
        String line = output.guarded(sql).replaceAll("\\s+", " ");
        return line.length() <= LONGEST_CELL ? line : line.substring(0, LONGEST_CELL) + "…";
    }
}
