package dev.steward.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineUser;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.PosedAccounts;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The engine cannot create accounts, so a proxy shows them, and its parser checks the statements that would run.
 * {@link AccountsOnAFullServerCheck} runs them.
 */
class AccountsTest extends CliCase {
    private static final String ME = "CREATE USER steward IDENTIFIED WITH sha256_password";
    private static final String HASH = "AB12".repeat(16);

    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    private FaultyProxy proxy;
    private String database;
    private String policy;
    private List<String> shop;

    @BeforeEach
    void createTable() throws IOException {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        proxy = new FaultyProxy(TestServers.embedded());
        database = embedded.database();
        embedded.runIn(
                database, "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(10)");
        policy = "CREATE ROW POLICY tenant ON " + database + ".t FOR SELECT USING n < 5 TO ";
        shop = List.of(
                ME,
                "CREATE USER ann IDENTIFIED WITH sha256_hash BY '" + HASH
                        + "' HOST IP '10.0.0.0/8' DEFAULT ROLE analyst GRANTEES bob",
                "CREATE USER bob IDENTIFIED WITH no_password",
                "CREATE ROLE analyst SETTINGS PROFILE `small`",
                "CREATE SETTINGS PROFILE `small` SETTINGS max_threads = 1 TO analyst",
                "CREATE QUOTA hourly FOR INTERVAL 1 hour MAX queries = 10 TO bob",
                policy + "ann, bob",
                "GRANT analyst TO ann",
                "GRANT SELECT ON shop.* TO analyst",
                "REVOKE SELECT ON shop.secret FROM analyst");
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void aBackupRecordsTheAccountsOfTheConfigurationAndNeverRestoresThem() {
        backUp().exits(0);

        assertThat(steward("backup", "access", repository(), "b").exits(0).out())
                .contains("-- CREATE USER `editor`", "-- GRANT SELECT, INSERT")
                .doesNotContain("IDENTIFIED");
        assertThat(viaProxy("backup", "diff", repository(), "b", "--access")
                        .exits(0)
                        .json())
                .isEmpty();
        assertThat(restore("--access").exits(0).json().path("steps")).isEmpty();
        assertThat(steward("backup", "show", repository(), "b").out())
                .contains("XML configuration")
                .doesNotContain("editor");
    }

    @Test
    void aUserWhoMayNotReadAccountsBacksUpWithANoteAndPrunesNoBackupThatHasThem() {
        backUp(shop);
        environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());

        assertThat(steward(
                                "--uri",
                                TestServers.uriOf(TestServers.embeddedAs("reader")),
                                "backup",
                                "create",
                                repository(),
                                "--name",
                                "c",
                                "--database",
                                database,
                                "--rows")
                        .exits(0)
                        .err())
                .contains("holds no users, roles or grants", "GRANT SHOW ACCESS");

        steward("backup", "prune", repository(), "--keep", "1", "--yes").exits(0);
        assertThat(steward("backup", "list", repository(), "--json").json()).hasSize(2);
    }

    @Test
    void onlyAnEncryptedBackupAsksForHashesAndHoldsSecretSettings() throws IOException {
        proxy.rewrite(
                "SHOW ACCESS",
                "SELECT concat('CREATE USER reader IDENTIFIED WITH sha256_', if(getSetting('format_display_secrets_in_show_and_select'), 'hash BY \\'"
                        + HASH
                        + "\\'', 'password'), ' SETTINGS format_avro_schema_registry_url = \\'http://u:hunter2@h\\'')");
        proxy.rewrite("AS uuid, storage", "AS uuid, 'local_directory' AS storage");
        String key = Files.writeString(home.resolve("key"), "k".repeat(32)).toString();

        assertThat(backUp("--plain-secrets").exits(0).err()).contains("lacks the passwords of 1 user");
        assertThat(Files.readString(home.resolve("backups/b/access.json")))
                .contains("reader")
                .doesNotContain(HASH, "hunter2");

        steward("backup", "delete", repository(), "b", "--yes").exits(0);
        backUp("--key-file", key).exits(0);
        assertThat(new String(Files.readAllBytes(home.resolve("backups/b/access.json")), UTF_8))
                .doesNotContain("reader");
        assertThat(steward("backup", "access", repository(), "b", "--key-file", key, "--reveal")
                        .exits(0)
                        .out())
                .contains(HASH, "hunter2");
    }

    @Test
    void aUserWhoIsAlwaysShownSecretsPutsNoneIntoAnUnencryptedBackup() throws IOException {
        var seeing = new EngineUser(
                "seeing",
                TestServers.PASSWORD,
                List.of("GRANT ALL ON *.*"),
                Map.of("readonly", "1", "format_display_secrets_in_show_and_select", "1"));
        try (Engine engine =
                Engine.start(TestServers.library(), home.resolve("engine"), List.of(seeing), Job.unwatched())) {
            proxy.close();
            proxy = new FaultyProxy(new ConnectionSettings(
                    engine.settings().host(),
                    engine.settings().port(),
                    false,
                    "seeing",
                    TestServers.PASSWORD,
                    "default"));
            environment.put("STEWARD_PASSWORD", TestServers.PASSWORD.reveal());
            database = "default";
            PosedAccounts.show(
                    proxy,
                    List.of("CREATE USER ann IDENTIFIED WITH sha256_hash BY '" + HASH
                            + "' SALT 'pepper', plaintext_password BY 'hunter2' VALID UNTIL '2030-01-01'"));

            assertThat(backUp("--plain-secrets").exits(0).err()).contains("lacks the passwords of 1 user");
            assertThat(Files.readString(home.resolve("backups/b/access.json")))
                    .contains("VALID UNTIL '2030-01-01'")
                    .doesNotContain(HASH, "pepper", "hunter2");

            steward("backup", "delete", repository(), "b", "--yes").exits(0);
            assertThat(backUp().exits(3).err())
                    .contains("format_display_secrets_in_show_and_select", "--plain-secrets");
            assertThat(home.resolve("backups/b")).doesNotExist();
        }
    }

    @Test
    void missingAccountsAreCreatedBareAndAUserCanLogInOnlyAtTheEnd() {
        backUp(shop);
        PosedAccounts.show(proxy, List.of(ME));

        assertThat(statementsOf("--access-only"))
                .containsExactly(
                        "CREATE SETTINGS PROFILE `small`",
                        "CREATE ROLE `analyst`",
                        "CREATE USER `ann` IDENTIFIED WITH sha256_hash BY '" + HASH + "' HOST NONE",
                        "CREATE USER `bob` IDENTIFIED WITH no_password HOST NONE",
                        "ALTER SETTINGS PROFILE `small` SETTINGS max_threads = 1 TO `analyst`",
                        "CREATE ROW POLICY `tenant` ON `" + database + "`.`t` FOR SELECT USING n < 5 TO `ann`, `bob`",
                        "CREATE QUOTA `hourly` FOR INTERVAL 1 hour MAX queries = 10 TO `bob`",
                        "ALTER ROLE `analyst` SETTINGS PROFILE `small`",
                        "GRANT SELECT ON shop.* TO `analyst`",
                        "REVOKE SELECT ON shop.secret FROM `analyst`",
                        "ALTER USER `ann` GRANTEES `bob`",
                        "GRANT `analyst` TO `ann`",
                        "ALTER USER `ann` DEFAULT ROLE `analyst`",
                        "ALTER USER `ann` HOST IP '10.0.0.0/8'",
                        "ALTER USER `bob` HOST ANY");
        assertThat(restore().exits(0).json().path("steps"))
                .as("a plain restore")
                .isEmpty();
        assertThat(viaProxy("backup", "diff", repository(), "b", "--access")
                        .json()
                        .findValuesAsText("status"))
                .hasSize(6)
                .containsOnly("missing");
    }

    @Test
    void aDroppedUserGoesBackIntoItsRowPolicyWhichOtherwiseStaysAsItIs() {
        backUp(shop);
        PosedAccounts.show(proxy, List.of(ME, "CREATE USER ann", policy.replace("n < 5", "n < 3") + "ann"));

        assertThat(statementsOf("--account", "bob"))
                .containsExactly(
                        "CREATE USER `bob` IDENTIFIED WITH no_password HOST NONE",
                        "CREATE ROW POLICY OR REPLACE `tenant` ON `" + database
                                + "`.`t` FOR SELECT USING n < 3 TO `ann`, `bob`",
                        "CREATE QUOTA `hourly` FOR INTERVAL 1 hour MAX queries = 10 TO `bob`",
                        "ALTER USER `bob` HOST ANY");
    }

    @Test
    void anAccountThatDiffersIsOverwrittenOnlyOnRequestAndKeepsItsPassword() {
        backUp(List.of(
                ME,
                "CREATE USER etl IDENTIFIED WITH sha256_hash BY '" + HASH + "'",
                "GRANT INSERT ON shop.* TO etl",
                "GRANT SELECT ON cdc.* TO etl WITH GRANT OPTION"));
        PosedAccounts.show(
                proxy,
                List.of(
                        ME,
                        "CREATE USER etl IDENTIFIED WITH sha256_password HOST LOCAL DEFAULT ROLE r DEFAULT DATABASE d SETTINGS readonly = 1 GRANTEES NONE",
                        "CREATE ROLE r",
                        "GRANT INSERT ON *.* TO etl",
                        "GRANT r TO etl"));

        assertThat(restore("--access", "--replace").exits(1).err())
                .contains("left as they are: user etl", "--overwrite-accounts");
        assertThat(statementsOf("--access", "--overwrite-accounts"))
                .containsExactly(
                        "ALTER USER `etl` SETTINGS NONE DEFAULT DATABASE NONE GRANTEES ANY",
                        "GRANT INSERT ON shop.*, SELECT ON cdc.* TO `etl` WITH REPLACE OPTION",
                        "GRANT SELECT ON cdc.* TO `etl` WITH GRANT OPTION",
                        "GRANT NONE TO `etl` WITH REPLACE OPTION",
                        "ALTER USER `etl` DEFAULT ROLE ALL",
                        "ALTER USER `etl` HOST ANY");
    }

    @Test
    void theUserWhoRestoresIsNeverLockedOut() {
        backUp(List.of(
                ME + " HOST NONE",
                "CREATE ROLE admin",
                "GRANT admin TO steward",
                "CREATE QUOTA none_at_all FOR INTERVAL 1 year MAX queries = 1 TO ALL"));
        PosedAccounts.show(
                proxy, List.of(ME, "CREATE ROLE admin", "GRANT ALL ON *.* TO admin", "GRANT admin TO steward"));

        assertThat(statementsOf("--access-only", "--overwrite-accounts"))
                .containsExactly(
                        "CREATE QUOTA `none_at_all` FOR INTERVAL 1 year MAX queries = 1 TO ALL EXCEPT `steward`");
        assertThat(restore("--access-only", "--overwrite-accounts", "--dry-run").out())
                .contains("user steward is left out", "role admin is left out", "do not apply to steward");
    }

    @Test
    void noExistingAccountIsWidenedUnasked() {
        backUp(List.of(
                ME,
                "CREATE USER bob",
                "CREATE ROLE eve",
                "GRANT ALL ON *.* TO eve",
                "CREATE SETTINGS PROFILE `wide` SETTINGS readonly = 0 TO bob",
                policy + "bob"));
        PosedAccounts.show(
                proxy, List.of(ME, "CREATE USER bob", "CREATE USER eve", policy.replace("tenant", "narrow") + "bob"));

        assertThat(restore("--access-only").exits(3).err())
                .contains("settings profile wide would also change", "may show these existing accounts more rows");
        assertThat(statementsOf("--access-only", "--accept-loss")).noneMatch(statement -> statement.contains("eve"));
    }

    @Test
    void aUserComesBackLockedWithoutItsPasswordAndNotAtAllWithoutItsProfile() {
        backUp(List.of(
                ME,
                "CREATE USER ann IDENTIFIED WITH sha256_password, ssl_certificate CN 'ann' HOST NONE",
                "CREATE USER bob SETTINGS PROFILE `gone`"));
        PosedAccounts.show(proxy, List.of(ME));

        assertThat(statementsOf("--access-only"))
                .singleElement()
                .asString()
                .matches(
                        "CREATE USER `ann` IDENTIFIED WITH sha256_hash BY '\\p{XDigit}{64}', ssl_certificate CN 'ann' HOST NONE");
        assertThat(restore("--access-only", "--dry-run").out())
                .contains("lacks the passwords of these users", "It needs the settings profile gone");
    }

    @Test
    void aTableIsNotPutInPlaceWithoutItsRowPolicies() {
        PosedAccounts.show(proxy, List.of(ME, policy + "ALL"));
        backUp("--no-globals").exits(0);
        embedded.runIn(database, "DROP TABLE $db.t SYNC");
        PosedAccounts.show(proxy, List.of(ME));

        assertThat(restore().exits(3).err()).contains("had these row policies: tenant", "--access", "--accept-loss");
        // The engine really fails to create it.
        restore("--access").exits(1);
        assertThat(embedded.tablesIn(database)).isEmpty();
        viaProxy("recover").exits(3);
        viaProxy("undo").exits(0);

        PosedAccounts.afterwards(proxy, "CREATE ROW POLICY `tenant`", List.of(ME, policy + "ALL"));
        restore("--access").exits(0);
        assertThat(embedded.tablesIn(database)).containsExactly("t");

        PosedAccounts.afterwards(proxy, "DROP ROW POLICY `tenant`", List.of(ME));
        viaProxy("undo").exits(0);
        assertThat(embedded.tablesIn(database)).isEmpty();
        assertThat(proxy.count("DROP ROW POLICY `tenant`")).isOne();

        restore("--accept-loss").exits(0);
    }

    @Test
    void anUndoPutsBackWhatWasOverwrittenAndTheJournalHoldsNoPassword() throws IOException {
        List<String> saved = List.of(
                ME,
                "CREATE USER ann IDENTIFIED WITH sha256_hash BY '" + HASH + "' HOST NONE",
                "CREATE ROLE r",
                "GRANT SELECT ON a.* TO r");
        List<String> before = List.of(ME, "CREATE ROLE r", "GRANT SELECT ON b.* TO r");
        backUp(saved);
        PosedAccounts.show(proxy, before);
        PosedAccounts.afterwards(
                proxy,
                "CREATE USER `ann`",
                Stream.concat(before.stream(), Stream.of(saved.get(1))).toList());
        PosedAccounts.afterwards(proxy, "GRANT SELECT ON a.* TO `r` WITH REPLACE OPTION", saved);

        Result restored = restore("--access-only", "--overwrite-accounts").exits(0);
        Path entry = home.resolve("journal")
                .resolve(restored.json().path("journal_entry").asText() + ".json");
        assertThat(Files.readString(entry) + restored.err()).doesNotContain(HASH);

        PosedAccounts.show(
                proxy,
                Stream.concat(saved.stream(), Stream.of("GRANT INSERT ON a.* TO ann"))
                        .toList());
        assertThat(viaProxy("undo").exits(3).err()).contains("user ann has been changed since");

        PosedAccounts.show(proxy, saved);
        PosedAccounts.afterwards(proxy, "DROP USER `ann`", List.of(ME, saved.get(2), saved.get(3)));
        PosedAccounts.afterwards(proxy, "GRANT SELECT ON b.* TO `r` WITH REPLACE OPTION", before);
        viaProxy("undo").exits(0);
    }

    @Test
    void anUndoThatWouldWidenAGrantForAnInstantMustBeForced() {
        List<String> saved = List.of(ME, "CREATE ROLE r", "GRANT SELECT ON a.* TO r");
        backUp(saved);
        PosedAccounts.show(
                proxy, List.of(ME, "CREATE ROLE r", "GRANT SELECT ON *.* TO r", "REVOKE SELECT ON hr.* FROM r"));
        PosedAccounts.afterwards(proxy, "GRANT SELECT ON a.* TO `r` WITH REPLACE OPTION", saved);
        restore("--access-only", "--overwrite-accounts").exits(0);

        assertThat(viaProxy("undo").exits(3).err()).contains("role r has a grant that a REVOKE narrows", "--force");
        assertThat(proxy.count("GRANT SELECT ON *.* TO `r`")).isZero();
        assertThat(viaProxy("undo", "--force", "--dry-run").exits(0).out()).contains("REVOKE SELECT ON hr.*");
    }

    @Test
    void aServerThatKeepsNoSqlAccountsRefuses() {
        backUp(shop);
        proxy.close();

        assertThat(steward(
                                "--uri",
                                TestServers.uriOf(TestServers.embedded()),
                                "--yes",
                                "restore",
                                repository(),
                                "b",
                                "--account",
                                "role analyst")
                        .exits(3)
                        .err())
                .contains("cannot keep accounts");
    }

    /** The statements of the plan, each of which the server's parser must accept. */
    private List<String> statementsOf(String... options) {
        JsonNode plan = restore(Stream.concat(Stream.of("--dry-run", "--reveal"), Stream.of(options))
                        .toArray(String[]::new))
                .exits(0)
                .json();
        List<String> statements = plan.path("steps").findValuesAsText("sql").stream()
                .flatMap(sql -> Stream.of(sql.split(";\n", -1)))
                .toList();
        statements.forEach(statement -> assertThat(embedded.column("SELECT formatQuery(?) AS v", statement))
                .hasSize(1));
        return statements;
    }

    /** Only an encrypted backup holds the hashes. */
    private void backUp(List<String> accounts) {
        environment.put("STEWARD_BACKUP_KEY", "k".repeat(32));
        PosedAccounts.show(proxy, accounts);
        backUp().exits(0);
    }

    private Result backUp(String... options) {
        return viaProxy(Stream.concat(
                        Stream.of("backup", "create", repository(), "--name", "b", "--database", database, "--rows"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private Result restore(String... options) {
        return viaProxy(Stream.concat(Stream.of("restore", repository(), "b"), Stream.of(options))
                .toArray(String[]::new));
    }

    private Result viaProxy(String... arguments) {
        return steward(Stream.concat(
                        Stream.of("--uri", TestServers.uriOf(proxy.settings()), "--json", "--yes"),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }

    private String repository() {
        return home.resolve("backups").toString();
    }
}
