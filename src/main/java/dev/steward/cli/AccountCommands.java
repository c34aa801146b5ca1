package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.access.Grantee;
import dev.steward.ingest.access.NewAccount;
import dev.steward.ingest.access.RoleSetting;
import dev.steward.ingest.access.ToolForm;
import dev.steward.ingest.access.UserCheck;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Secret;
import dev.steward.storage.TextFile;
import dev.steward.text.Amounts;
import dev.steward.workbench.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of {@code ingest} that deal with users and roles. */
record AccountCommands(Invocation invocation, Output output) {

    private static final int LONGEST_PASSWORD_FILE = 4096;

    /** What the user is for. */
    static final class PurposeOptions {
        @Option(
                names = "--for",
                paramLabel = "WHOM",
                description = "What the user is for: ingest (the default), meltano or steward.")
        AccountPurpose.Purpose kind = AccountPurpose.Purpose.INGEST;

        @Option(
                names = "--database",
                paramLabel = "D",
                description = "A database that the user works on. May be repeated.")
        List<String> databases = new ArrayList<>();

        @Option(names = "--nested", description = "The user writes nested arrays, which needs flatten_nested = 0.")
        boolean nested;

        @Option(names = "--table-engines", description = "The server has table_engines_require_grant on.")
        boolean engines;

        AccountPurpose on(List<String> chosen, StateTables tables) {
            return new AccountPurpose(kind, chosen, nested, engines, tables.states(), tables.locks());
        }
    }

    List<Runnable> commands() {
        return List.of(new RoleScript(), new CheckUser(), new ReadFinal(), new Form());
    }

    @Command(
            name = "role-script",
            description =
                    "Print the SQL that creates a role and a user, with a new password. Only --run needs a server.")
    final class RoleScript implements Runnable {
        @Mixin
        PurposeOptions purpose = new PurposeOptions();

        @Option(names = "--role", paramLabel = "NAME", description = "The name of the role. Default: ingest_role.")
        @Nullable
        String role;

        @Option(names = "--user", paramLabel = "NAME", description = "The name of the user. Default: ingest_user.")
        @Nullable
        String user;

        @Option(
                names = "--host",
                paramLabel = "HOST",
                description = "An address, network or host name that the user may log in from. May be repeated.")
        @Nullable
        List<String> hosts;

        @Option(
                names = "--password-file",
                paramLabel = "F",
                description = "Read the password from this file instead of generating one. Needs --reveal or --run.")
        @Nullable
        Path passwordFile;

        @Option(names = "--run", description = "Create the role and the user on the server, after confirmation.")
        boolean run;

        @Override
        public void run() {
            Options options = invocation.options();
            if (passwordFile != null && !run && !options.reveal) {
                // With a mask in its place, the script would run, and set a password that everybody knows.
                throw new BadInput(
                        "The script would have the file's password in it.",
                        "Add --reveal to print it, or --run to create the user without printing it.");
            }
            StateTables tables = run
                    ? invocation.connection().tables()
                    : new StateTables(
                            requireNonNullElse(options.stateSchema, StateTables.DEFAULT.schema()),
                            requireNonNullElse(options.stateTable, StateTables.DEFAULT.table()));
            var account = new NewAccount(
                    purpose.on(purpose.databases, tables),
                    Grantee.role(requireNonNullElse(role, purpose.kind.usualRole())),
                    Grantee.user(requireNonNullElse(user, purpose.kind.usualUser())),
                    passwordFile == null
                            ? NewAccount.generatePassword()
                            : new Secret(TextFile.read(passwordFile, LONGEST_PASSWORD_FILE)
                                    .replaceFirst("\r?\n\\z", "")),
                    requireNonNullElse(hosts, List.of()));
            ObjectNode json = JsonWriter.object()
                    .put("role", account.role().name())
                    .put("user", account.user().name())
                    .put("password", passwordFile == null ? account.password().reveal() : null);
            if (!run) {
                String script = account.script();
                output.result(() -> json.put("sql", script), () -> script);
            } else if (options.dryRun) {
                invocation.carryOut(account.plan(invocation.server(), invocation.job()));
                return;
            } else {
                JournalEntry entry = invocation.confirmAndApply(account.plan(invocation.server(), invocation.job()));
                output.result(
                        () -> json.put("applied", true).put("journal_entry", entry.id()),
                        () -> "Done and checked. Journal entry " + entry.id() + "."
                                + (passwordFile == null
                                        ? "\nPassword: " + account.password().reveal()
                                        : ""));
            }
            if (passwordFile == null) {
                output.tell("The password is shown only this once. Steward keeps no copy.");
            }
        }
    }

    @Command(
            name = "check-user",
            description =
                    "List the grants and settings that a user lacks, with the SQL that adds them. Exits 1 if any is missing.")
    final class CheckUser implements Runnable {
        @Parameters(index = "0", paramLabel = "USER", description = "The user to check. The name is case-sensitive.")
        String user = "";

        @Mixin
        PurposeOptions purpose = new PurposeOptions();

        @Override
        public void run() {
            Connection connection = invocation.connection();
            Session session = connection.server().session(invocation.job());
            List<String> databases = purpose.databases;
            if (databases.isEmpty() && purpose.kind == AccountPurpose.Purpose.INGEST) {
                databases = CdcTables.databasesOf(CdcTables.all(session));
                output.tell("No --database was given, so the databases with a CDC tool's tables are checked: "
                        + (databases.isEmpty() ? "none" : Amounts.some(databases)) + ".");
            }
            UserCheck check = UserCheck.of(user, purpose.on(databases, connection.tables()), session);
            output.result(
                    () -> json(check),
                    () -> Stream.of(
                                    Stream.of(check.verdict()),
                                    check.faults().stream(),
                                    check.notes().stream().flatMap(RemedyText::linesOf))
                            .flatMap(Function.identity())
                            .map(line -> "-- " + TextTable.oneLine(line) + "\n")
                            .collect(joining("", "", output.guarded(check.script())))
                            .strip());
            if (!check.isFit()) {
                throw new Failure(check.verdict(), "Run the printed statements to fix this.");
            }
        }
    }

    @Command(name = "final", description = "Set final = 1 for a readers' role, and keep its other settings.")
    final class ReadFinal implements Runnable {
        @Parameters(index = "0", paramLabel = "ROLE", description = "The role.")
        String role = "";

        @Override
        public void run() {
            invocation.carryOut(RoleSetting.readFinal(role, invocation.server(), invocation.job()));
        }
    }

    @Command(name = "form", description = "Print the values for a CDC tool's connection form, without connecting.")
    final class Form implements Runnable {
        @Option(
                names = "--database",
                paramLabel = "D",
                required = true,
                description = "The database that the CDC tool writes to.")
        String database = "";

        @Option(names = "--user", paramLabel = "NAME", description = "The name of the user. Default: ingest_user.")
        @Nullable
        String user;

        @Option(
                names = "--mode",
                paramLabel = "MODE",
                defaultValue = "upsert",
                description = "How the tool writes: upsert (the default) or append.")
        CdcTable.Mode mode = CdcTable.Mode.UPSERT;

        @Override
        public void run() {
            var form = new ToolForm(
                    invocation
                            .workbench()
                            .connections()
                            .resolve(invocation.requiredDestination(), invocation.job())
                            .settings(),
                    requireNonNullElse(user, AccountPurpose.Purpose.INGEST.usualUser()),
                    database,
                    mode);
            output.result(
                    () -> {
                        ObjectNode json = JsonWriter.object();
                        form.answers()
                                .forEach(answer -> json.put(answer.label().toLowerCase(Locale.ROOT), answer.value()));
                        return json;
                    },
                    () -> new TextTable<>(form.answers())
                            .left("FIELD", ToolForm.Answer::label)
                            .left("VALUE", ToolForm.Answer::value)
                            .left("", ToolForm.Answer::hint)
                            .orElse(""));
            form.reminders().stream().flatMap(RemedyText::linesOf).forEach(output::tell);
        }
    }

    private ObjectNode json(UserCheck check) {
        ObjectNode json = JsonWriter.object().put("user", check.user()).put("ok", check.isFit());
        json.set("roles", JsonWriter.strings(check.roles()));
        json.set(
                "missing_grants",
                JsonWriter.array(
                        check.missingGrants(),
                        grant -> JsonWriter.object()
                                .put("on", grant.place())
                                .set("privileges", JsonWriter.strings(grant.privileges()))));
        json.set(
                "wrong_settings",
                JsonWriter.array(
                        check.wrongSettings(),
                        setting -> JsonWriter.object()
                                .put("name", setting.name())
                                .put("value", setting.value())
                                .put("wanted", setting.wanted())
                                .put("source", setting.source())));
        json.set(
                "statements",
                JsonWriter.strings(check.statements().stream()
                        .map(statement -> output.guarded(statement.text()))
                        .toList()));
        return json.set(
                "notes",
                JsonWriter.strings(check.notes().stream().map(Note::sentences).toList()));
    }
}
