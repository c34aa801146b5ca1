package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.access.Grantee;
import dev.steward.ingest.access.NewAccount;
import dev.steward.ingest.access.RequiredGrant;
import dev.steward.ingest.access.RoleSetting;
import dev.steward.ingest.access.ToolForm;
import dev.steward.ingest.access.UserCheck;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Secret;
import dev.steward.storage.TextFile;
import dev.steward.text.Amounts;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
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
        List<String> hosts = new ArrayList<>();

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
            var account = new NewAccount(
                    purpose.on(purpose.databases, run ? invocation.tables() : options.tablesOr(StateTables.DEFAULT)),
                    Grantee.role(requireNonNullElse(role, purpose.kind.usualRole())),
                    Grantee.user(requireNonNullElse(user, purpose.kind.usualUser())),
                    passwordFile == null ? NewAccount.generatePassword() : passwordIn(passwordFile),
                    hosts);
            String generated = passwordFile == null ? account.password().reveal() : null;
            JsonObject json = JsonObject.of("role", account.role().name())
                    .put("user", account.user().name())
                    .put("password", generated);
            if (!run) {
                output.result(() -> json.put("sql", account.script()), account::script);
            } else if (options.dryRun) {
                invocation.carryOut(account.plan(invocation.server(), invocation.job()));
                return;
            } else {
                JournalEntry entry = invocation.confirmAndApply(account.plan(invocation.server(), invocation.job()));
                String done = "Done and checked. Journal entry " + entry.id() + ".";
                output.result(
                        () -> json.put("applied", true).put("journal_entry", entry.id()),
                        () -> generated == null ? done : done + "\nPassword: " + generated);
            }
            if (generated != null) {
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
            Session session = invocation.session();
            List<String> databases = purpose.databases;
            if (databases.isEmpty() && purpose.kind == AccountPurpose.Purpose.INGEST) {
                databases = CdcTables.databasesOf(CdcTables.all(session));
                output.tell("No --database was given, so the databases with a CDC tool's tables are checked: "
                        + (databases.isEmpty() ? "none" : Amounts.some(databases)) + ".");
            }
            UserCheck check = UserCheck.of(user, purpose.on(databases, invocation.tables()), session);
            output.result(() -> json(check), () -> text(check));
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
        String user = AccountPurpose.Purpose.INGEST.usualUser();

        @Option(
                names = "--mode",
                paramLabel = "MODE",
                description = "How the tool writes: upsert (the default) or append.")
        CdcTable.Mode mode = CdcTable.Mode.UPSERT;

        @Override
        public void run() {
            Connections connections = invocation.workbench().connections();
            Destination.Remote server = connections.resolve(invocation.requiredDestination(), invocation.job());
            var form = new ToolForm(server.settings(), user, database, mode);
            var json = new JsonObject();
            form.answers().forEach(answer -> json.put(answer.label().toLowerCase(Locale.ROOT), answer.value()));
            var table = new TextTable<>(form.answers(), "")
                    .left("FIELD", ToolForm.Answer::label)
                    .left("VALUE", ToolForm.Answer::value)
                    .left("", ToolForm.Answer::hint);
            output.result(() -> json, table::text);
            form.reminders().stream()
                    .flatMap(note -> RemedyText.linesOf("", note))
                    .forEach(output::tell);
        }
    }

    private static Secret passwordIn(Path file) {
        return new Secret(TextFile.read(file, LONGEST_PASSWORD_FILE).replaceFirst("\r?\n\\z", ""));
    }

    private String text(UserCheck check) {
        var remarks = new ArrayList<>(List.of(check.verdict()));
        remarks.addAll(check.faults());
        check.notes().stream().flatMap(note -> RemedyText.linesOf("", note)).forEach(remarks::add);
        return (PlanText.comments(remarks) + "\n" + output.guarded(check.script())).strip();
    }

    private JsonObject json(UserCheck check) {
        Function<RequiredGrant, JsonObject> missing =
                grant -> JsonObject.of("on", grant.place()).put("privileges", grant.privileges());
        return JsonObject.of("user", check.user())
                .put("ok", check.isFit())
                .put("roles", check.roles())
                .putEach("missing_grants", check.missingGrants(), missing)
                .putEach("wrong_settings", check.wrongSettings(), AccountCommands::json)
                .putEach("statements", check.statements(), statement -> output.guarded(statement.text()))
                .putEach("notes", check.notes(), Note::sentences);
    }

    private static JsonObject json(UserCheck.WrongSetting setting) {
        return JsonObject.of("name", setting.name())
                .put("value", setting.value())
                .put("wanted", setting.wanted())
                .put("source", setting.source());
    }
}
