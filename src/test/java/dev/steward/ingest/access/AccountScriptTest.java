package dev.steward.ingest.access;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.sql.Sql;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded engine cannot create users by SQL, so there its parser is the judge. On a full server the statements run. */
class AccountScriptTest {

    private static final Secret PASSWORD = new Secret("It's a \\ ?; -- `Pass` 1\nword");
    private static final AccountPurpose DUTY = new AccountPurpose(
            AccountPurpose.Purpose.INGEST,
            List.of("shop", "odd `db`.*"),
            true,
            false,
            StateTables.DEFAULT.states(),
            StateTables.DEFAULT.locks());

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    private final Job job = Job.unwatched();

    @Test
    void oddNamesAndPasswordsStayData() {
        var account = new NewAccount(
                DUTY,
                Grantee.role("r`; DROP ROLE x; --"),
                Grantee.user("Üser@'x'"),
                PASSWORD,
                List.of("10.0.0.0/8", "2001:db8::/32", "etl.example.com", "%.example.com"));

        List<String> parsed = account.plan(scratch.server(), job).steps().stream()
                .map(step -> parsed(step.sql()))
                .toList();

        assertThat(parsed).hasSize(5);
        assertThat(parsed.get(0)).isEqualTo("CREATE ROLE `r\\`; DROP ROLE x; --` SETTINGS flatten_nested = 0");
        assertThat(parsed.get(2)).startsWith("GRANT SELECT, CREATE, SHOW, INSERT, ALTER ON `odd \\`db\\`.*`.* TO ");
        assertThat(parsed.get(3))
                .contains(
                        "sha256_password",
                        "IP '10.0.0.0/8'",
                        "'2001:db8::/32'",
                        "NAME 'etl.example.com'",
                        "LIKE '%.example.com'");
        assertThat(Tokenizer.significant(parsed.get(3)))
                .extracting(Token::value)
                .contains(PASSWORD.reveal(), "Üser@'x'");
        assertThat(Tokenizer.significant(account.script()))
                .filteredOn(token -> token.is(";"))
                .hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.256", "10.0.0.0/33", "host:8123", "https://a.example", "a b", "x' OR ANY", ""})
    void aBadHostIsNamed(String host) {
        assertThatThrownBy(() -> new NewAccount(DUTY, Grantee.role("r"), Grantee.user("u"), PASSWORD, List.of(host)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("is not an address");
    }

    @Test
    void generatedPasswordsDifferAndMeetCloudsRules() {
        assertThat(Stream.generate(NewAccount::generatePassword)
                        .limit(200)
                        .map(Secret::reveal)
                        .toList())
                .doesNotHaveDuplicates()
                .allMatch(password -> password.matches("(?=.*[a-z])(?=.*[A-Z])(?=.*\\d)(?=.*[-_.])[\\w.-]{28}"));
    }

    @Test
    void changingOneSettingKeepsTheOthers() {
        SettingList settings = SettingList.in(
                "CREATE ROLE `SETTINGS` SETTINGS PROFILE `etl`, flatten_nested = false, final = 0 MIN 0 MAX 1, log_comment = 'a, b' CONST");
        Function<String, String> on = version -> parsed(settings.changing(
                Grantee.role("r"),
                Map.of("final", settings.entryWith("final", "1")),
                new ServerInfo("", version, "", "", "", "UTC")));

        assertThat(on.apply("24.12.1.1")).isEqualTo("ALTER ROLE r MODIFY SETTING final = 1 MIN 0 MAX 1");
        assertThat(on.apply("24.11.5.1"))
                .isEqualTo(
                        parsed(
                                Sql.of(
                                        "ALTER ROLE r SETTINGS PROFILE etl, flatten_nested = false, log_comment = 'a, b' CONST, final = 1 MIN 0 MAX 1")));
        // The parser spells out what the plain form does.
        assertThat(parsed(Sql.of("ALTER ROLE r SETTINGS final = 1"))).contains("DROP ALL SETTINGS");
    }

    @Test
    void theLastSettingCanBeRemovedAndSeveralChanged() {
        SettingList settings = SettingList.in(
                "CREATE USER u IDENTIFIED WITH sha256_password DEFAULT ROLE a, b SETTINGS final = 1 GRANTEES NONE");
        var old = new ServerInfo("", "23.8.1", "", "", "", "UTC");
        var recent = new ServerInfo("", "25.3.1", "", "", "", "UTC");

        assertThat(parsed(settings.changing(Grantee.user("u"), Map.of("final", ""), old)))
                .isEqualTo(parsed(Sql.of("ALTER USER u SETTINGS NONE")));
        assertThat(parsed(settings.changing(Grantee.user("u"), Map.of("final", ""), recent)))
                .matches("ALTER USER u DROP SETTINGS? final");
        assertThat(parsed(settings.changing(Grantee.user("u"), Map.of("a", "a = 1", "b", "b = 0"), recent)))
                .contains("a = 1", "b = 0");
        assertThat(SettingList.in("CREATE ROLE r").entries()).isEmpty();
    }

    @Test
    void thePlanRunsWhereItCanAndThePasswordReachesNoFile(@TempDir Path home) throws IOException {
        Workbench workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        String name = scratch.database();
        var accountPurpose = new AccountPurpose(
                AccountPurpose.Purpose.INGEST, List.of(name), true, false, DUTY.states(), DUTY.locks());
        Grantee role = Grantee.role(name + " `role`");
        Grantee user = Grantee.user(name + "_user");
        Consumer<Plan> apply = plan -> workbench.plans().apply(plan, scratch.server(), job);
        Plan plan = new NewAccount(accountPurpose, role, user, PASSWORD, List.of()).plan(scratch.server(), job);

        if (TestServers.main().equals(TestServers.embedded())) {
            assertThatThrownBy(() -> apply.accept(plan))
                    .hasMessageContaining("which SQL cannot change")
                    .hasMessageContaining("Nothing was changed");
        } else {
            try {
                apply.accept(plan);
                ConnectionSettings main = TestServers.main();
                assertThat(scratch.connect(new ConnectionSettings(
                                        main.host(), main.port(), main.secure(), user.name(), PASSWORD, name))
                                .info()
                                .user())
                        .isEqualTo(user.name());
                apply.accept(RoleSetting.readFinal(role.name(), scratch.server(), job));
                assertThat(role.definition(scratch.session())).contains("flatten_nested", "final");
                assertThat(UserCheck.of(user.name(), accountPurpose, scratch.session())
                                .faults())
                        .isEmpty();
                apply.accept(workbench.undo().plan(null, false, scratch.server(), job));
                assertThat(role.definition(scratch.session()))
                        .contains("flatten_nested")
                        .doesNotContain("final");
                apply.accept(workbench.undo().plan(null, false, scratch.server(), job));
                assertThat(user.find(scratch.session())).isEmpty();
            } finally {
                scratch.run("DROP USER IF EXISTS ?", user.sql());
                scratch.run("DROP ROLE IF EXISTS ?", role.sql());
            }
        }
        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> LocalFiles.readText(file).orElseThrow())
                            .collect(joining()))
                    .contains("sha256_password BY")
                    .doesNotContain("Pass");
        }
    }

    private String parsed(Sql statement) {
        return scratch.column("SELECT formatQuerySingleLine(?) AS v", statement.text())
                .get(0);
    }
}
