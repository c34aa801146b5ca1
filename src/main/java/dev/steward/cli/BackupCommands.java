package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.archive.AccessScript;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.backup.BackupItem;
import dev.steward.backup.Timeline;
import dev.steward.failure.Failure;
import dev.steward.journal.Change;
import dev.steward.restore.SchemaScript;
import dev.steward.restore.compare.Comparison;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The group {@code backup}, with its commands that read definitions. {@link CommandTree} adds the others. */
@Command(name = "backup", addMethodSubcommands = false, description = "Make, read and delete backups.")
record BackupCommands(Invocation invocation, Output output) {

    @Command(name = "list", description = "List backups in every state, newest first.")
    void list(
            @Parameters(paramLabel = "REPO", arity = "0..1", defaultValue = "", description = BackupArguments.REPO_HELP)
                    String location) {
        Repository repository = invocation.repository(location);
        List<BackupInfo> backups = repository.list(invocation.job());
        var table = new TextTable<>(backups, "No backups in " + repository.location() + ".")
                .left("NAME", BackupInfo::name)
                .left("STATE", BackupInfo::state)
                .left("STARTED", BackupInfo::started)
                .left("HOST", BackupInfo::host)
                .left("HOLDS", BackupInfo::holds)
                .left("OF", BackupInfo::covers)
                .right("SIZE", BackupInfo::size)
                .left("LAYOUT", backup -> backup.traits().layout())
                .left(
                        "ENCRYPTED",
                        backup -> !backup.isReadable() ? "" : backup.traits().encrypted() ? "yes" : "no");
        output.list(table, BackupJson::of);
        List<String> unreadable = backups.stream()
                .filter(backup -> !backup.isReadable())
                .map(backup -> backup.name() + ": " + backup.error())
                .toList();
        String problem = Amounts.count(unreadable.size(), "backup") + " cannot be read.";
        Failure.ifAny(unreadable, problem, "The other backups are not affected.")
                .ifPresent(Failure::raise);
    }

    @Command(name = "show", description = "List what a backup holds, or print one table's statement.")
    void show(
            @Mixin BackupArguments named,
            @Option(names = "--table", paramLabel = "D.T", description = "Print this table's CREATE statement.")
                    @Nullable
                    String table) {
        Backup backup = named.open(invocation);
        if (table == null) {
            showContents(backup);
        } else {
            showStatement(backup, ObjectId.of(TableName.parse(table)));
        }
    }

    void showContents(Backup backup) {
        BackupInfo info = backup.info();
        String heading = backup.name() + " (" + info.state() + "): " + info.holds() + ", " + backup.encryption()
                + (info.host().isEmpty() ? "," : ", from " + info.host()) + " at " + info.started();
        var table = new TextTable<>(BackupItem.allIn(backup), "The backup holds no objects.")
                .left("OBJECT", BackupItem::id)
                .left("ENGINE", BackupItem::engine)
                .left("ROWS", BackupItem::rowsInWords);
        output.result(
                () -> BackupJson.of(info)
                        .put("encryption", backup.encryption())
                        .put("not_held", backup.gaps())
                        .put("masked", backup.coverage().masked())
                        .putEach("objects", table.rows(), BackupJson::of),
                () -> String.join("\n", heading, String.join("\n", backup.gaps()), table.text()));
    }

    @Command(name = "verify", description = "Read every file of a backup, and check it for damage.")
    void verify(@Mixin BackupArguments named) {
        Repository repository = named.repository(invocation);
        Backup backup = repository.open(named.name, invocation.job());
        Verification result = invocation.workbench().checks().verify(repository, backup, invocation.job());
        String verdict =
                result.partial() ? " is intact, but was made without some rows: " : " is complete and intact: ";
        String text =
                "Backup " + named.name + verdict + result.extent() + " read.\n" + String.join("\n", result.notes());
        output.result(
                () -> JsonObject.of("name", named.name)
                        .put("ok", result.faults().isEmpty())
                        .put("statements", result.statements())
                        .put("parts", result.parts())
                        .put("pieces", result.pieces())
                        .put("faults", result.faults())
                        .put("notes", result.notes()),
                () -> result.faults().isEmpty() ? text.strip() : "");
        result.requireSound();
    }

    @Command(name = "timeline", description = "Show which backups hold a table, and when its definition changed.")
    void timeline(
            @Parameters(paramLabel = "REPO", description = BackupArguments.REPO_HELP) String location,
            @Parameters(paramLabel = "D.T", description = "A table, view or dictionary.") String table,
            @Mixin BaseOptions bases) {
        ObjectId id = ObjectId.of(TableName.parse(table));
        List<Timeline.Point> points = Timeline.of(bases.repository(location, invocation), id, invocation.job());
        Function<Timeline.Point, String> event = point -> point.event().name().toLowerCase(Locale.ROOT);
        Function<Timeline.Point, JsonObject> json = point -> BackupJson.of(point.backup())
                .put("event", event.apply(point))
                .put("rows", point.rows())
                .put("detail", point.detail());
        var listing = new TextTable<>(points, "No backups.")
                .left("BACKUP", point -> point.backup().name())
                .left("STARTED", point -> point.backup().started())
                .left("TABLE", event)
                .left("ROWS", point -> point.rows() ? "yes" : "");
        String changes = points.stream()
                .filter(point -> point.event() == Timeline.Event.CHANGED)
                .map(point -> "\n\nIn " + point.backup().name() + ":\n" + point.detail())
                .collect(joining());
        output.result(() -> points.stream().map(json).toList(), () -> listing.text() + changes);
        Timeline.requireFound(id, points);
    }

    @Command(name = "access", description = "Print the users, roles and grants in a backup as SQL.")
    void access(@Mixin BackupArguments named) {
        Backup backup = named.open(invocation);
        if (backup.access().isEmpty()) {
            throw Accounts.noneIn(backup);
        }
        output.sql(AccessScript.of(backup).strip());
    }

    @Command(name = "sql", description = "Print a backup's definitions as one SQL script, with dependencies first.")
    void sql(@Mixin BackupArguments named, @Mixin ObjectOptions objects) {
        Backup backup = named.open(invocation);
        output.sql(SchemaScript.of(backup, objects.in(backup), objects.renaming(), invocation.job()));
    }

    @Command(name = "diff", description = "Compare a backup with the server, or with another backup.")
    void diff(
            @Mixin BackupArguments named,
            @Parameters(
                            index = "2",
                            paramLabel = "OTHER",
                            arity = "0..1",
                            description = "Another backup to compare with. Default: the server.")
                    @Nullable
                    String other,
            @Option(
                            names = "--access",
                            description = "Compare the users, roles and grants, in the place of the definitions.")
                    boolean access) {
        Repository repository = named.repository(invocation);
        Backup backup = repository.open(named.name, invocation.job());
        Backup before = other == null ? null : repository.open(other, invocation.job());
        List<Change> changes = access ? accountChanges(backup, before) : definitionChanges(backup, before);
        String heading = "From " + requireNonNullElse(other, "the server") + " to " + named.name + ":\n";
        String same = access
                ? "No difference in the accounts. Passwords were not compared."
                : "No difference in the definitions. Rows were not compared.";
        output.result(
                () -> changes.stream().map(BackupCommands::json).toList(),
                () -> changes.isEmpty()
                        ? same
                        : changes.stream().map(BackupCommands::text).collect(joining("\n", heading, "")));
    }

    private static JsonObject json(Change change) {
        return JsonObject.of("name", change.subject())
                .put("status", Comparison.statusOf(change.kind()))
                .put("changes", detailsOf(change));
    }

    private static String text(Change change) {
        return Comparison.statusOf(change.kind()) + ": " + change.subject()
                + detailsOf(change).stream().map(line -> "\n    " + line).collect(joining());
    }

    /** An account has no sides to compare, so the changed lines of its statements are given. */
    private static List<String> detailsOf(Change change) {
        Supplier<Change.Sides> sides = change.sides();
        if (sides != null) {
            return sides.get().changes();
        }
        String diff = change.diff().get();
        return diff.lines().filter(line -> line.matches("[+-] .*")).toList();
    }

    private List<Change> definitionChanges(Backup backup, @Nullable Backup other) {
        return other == null
                ? Comparison.withServer(backup, invocation.session(), invocation.job())
                : Comparison.withBackup(backup, other, invocation.job());
    }

    private List<Change> accountChanges(Backup backup, @Nullable Backup other) {
        Accounts before =
                other == null ? new LiveAccounts(invocation.session()).required() : Accounts.in(other, Accounts.NONE);
        if (backup.access().isEmpty()) {
            throw Accounts.noneIn(backup);
        }
        return before.changesTo(Accounts.in(backup, before)).stream()
                .filter(change -> change.kind() != Change.Kind.UNCHANGED)
                .toList();
    }

    private void showStatement(Backup backup, ObjectId id) {
        if (!backup.holds(id)) {
            throw new Failure("Backup " + backup.name() + " does not hold " + id + ".", "Names are case-sensitive.");
        }
        output.sql(backup.definitionOf(id).create(id.sql(), null).text());
    }
}
