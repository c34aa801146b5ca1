package dev.steward.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.steward.archive.Repository;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.Samples;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a run gets its secrets, what installing checks of them, and the webhook. */
class ScheduleSecretsTest extends ScheduleCase {
    private static final String KEY = "0123456789abcdef0123456789abcdef";

    private final List<Map.Entry<String, JsonNode>> requests = new CopyOnWriteArrayList<>();
    private volatile int answer = 200;
    private HttpServer hook;
    private String url;

    @BeforeEach
    void listen() throws IOException {
        hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            requests.add(Map.entry(
                    exchange.getRequestURI().getPath(),
                    Samples.json(new String(exchange.getRequestBody().readAllBytes(), UTF_8))));
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        hook.start();
        url = "http://127.0.0.1:" + hook.getAddress().getPort() + "/t0ken";
    }

    @AfterEach
    void stopListening() {
        hook.stop(0);
    }

    @Test
    void installingRefusesUntilTheSecretsCanBeHadUnderCron() throws IOException {
        keychain = new MemoryKeychain();
        ConnectionSettings reader = TestServers.embeddedAs("reader");
        environment.put("STEWARD_PASSWORD", reader.password().reveal());
        steward("connection", "save", "prod", "--uri", TestServers.uriOf(reader), "--keychain")
                .exits(0);
        environment.put("STEWARD_BACKUP_KEY", KEY);
        add("nightly").exits(0);

        assertThat(steward("schedule", "install").exits(3).err())
                .contains(
                        "STEWARD_PASSWORD=…",
                        "STEWARD_BACKUP_KEY=…",
                        home.resolve("schedules/nightly.secrets").toString(),
                        "--force");
        assertThat(programs.crontab()).doesNotExist();

        writeSecrets(
                "nightly",
                "# For cron\nSTEWARD_PASSWORD=" + reader.password().reveal() + "\n\nSTEWARD_BACKUP_KEY=" + KEY + "\n");
        steward("schedule", "install", "--dry-run").exits(0);
        assertThat(programs.crontab()).doesNotExist();
        assertThat(steward("schedule", "install").exits(0).err())
                .contains("can log in and open its repository without you");

        assertThat(programs.crontab()).content().hasLineCount(1).contains("schedule run --due");
        assertThat(steward("schedule", "list").exits(0).err()).contains("Runs start by themselves");
        assertThat(storedText()).doesNotContain(reader.password().reveal(), KEY);
        steward("schedule", "uninstall").exits(0);
        assertThat(programs.crontab()).isEmptyFile();
        assertThat(steward("schedule", "list").exits(0).err()).contains("No run starts by itself");
    }

    @Test
    void aSchedulerThatStartsNothingIsNoticed() {
        add("nightly").exits(0);
        steward("schedule", "install", "--force").exits(0);

        clock = Clock.offset(clock, Duration.ofHours(1));

        assertThat(steward("schedule", "list").exits(0).err()).contains("Check that cron is running.");
    }

    @Test
    void aScheduleThatEncryptsNeverBacksUpWithoutItsKey() throws IOException {
        environment.put("STEWARD_BACKUP_KEY", KEY);
        steward(
                        "repository",
                        "save",
                        "plain",
                        repository.toString(),
                        "--key-file",
                        Files.writeString(home.resolve("key"), KEY).toString())
                .exits(0);
        add("nightly").exits(0);
        steward(
                        "schedule",
                        "add",
                        "saved",
                        "saved:plain",
                        "--cron",
                        "@daily",
                        "--profile",
                        "prod",
                        "--database",
                        database)
                .exits(0);
        environment.remove("STEWARD_BACKUP_KEY");
        steward("repository", "save", "plain", repository.toString()).exits(0);

        assertThat(run("nightly").exits(1).err()).contains("STEWARD_BACKUP_KEY=…");
        assertThat(run("saved").exits(1).err()).contains("its key is missing");
        assertThat(backups()).isEmpty();

        writeSecrets("nightly", "STEWARD_BACKUP_KEY=" + KEY);
        assertThat(Repository.inFolder(repository)
                        .info(backUp("nightly"))
                        .traits()
                        .encrypted())
                .isTrue();
        assertThat(steward("coverage", "--profile", "prod", "--database", database, "--json")
                        .json()
                        .findValuesAsText("status"))
                .containsOnly("protected");
    }

    @Test
    void aConfigurationFileWithoutAKeyDoesNotHideTheKeyVariable() throws IOException {
        String config = Files.writeString(home.resolve("alt.yml"), "general:\n  remote_storage: none\n")
                .toString();
        environment.put("STEWARD_BACKUP_KEY", KEY);
        add("nightly", "--altinity-config", config).exits(0);
        steward("repository", "save", "r", repository.toString(), "--altinity-config", config)
                .exits(0);
        environment.remove("STEWARD_BACKUP_KEY");

        assertThat(run("nightly").exits(1).err()).contains("STEWARD_BACKUP_KEY=…");
        assertThat(steward("backup", "create", "saved:r", "--profile", "prod", "--database", database)
                        .err())
                .contains("STEWARD_BACKUP_KEY");
        assertThat(backups()).isEmpty();
    }

    @Test
    void aSecretsFileMustBePrivateAndIsNeverQuoted() throws IOException {
        add("nightly").exits(0);
        Path file = writeSecrets("nightly", "hunter2\n");
        assertThat(run("nightly").exits(1).err()).contains("Line 1 of").doesNotContain("hunter2");

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(run("nightly").exits(1).err()).contains("Other users have access");
        assertThat(history("nightly")).hasSize(2);
    }

    @Test
    void theWebhookIsToldOfSuccessAndFailureAndItsUrlIsOnlyInTheKeychain() throws IOException {
        var memory = new MemoryKeychain();
        keychain = memory;
        environment.put("STEWARD_WEBHOOK_URL", url);
        environment.put("STEWARD_WEBHOOK_FAILURE_URL", url + "/fail");
        add("nightly", "--webhook", "--keychain").exits(0);
        environment.keySet().removeIf(name -> name.startsWith("STEWARD_WEBHOOK"));

        String made = backUp("nightly");
        steward("connection", "forget", "prod").exits(0);
        run("nightly").exits(1);

        assertThat(requests).extracting(Map.Entry::getKey).containsExactly("/t0ken", "/t0ken/fail");
        assertThat(requests.get(0).getValue().path("backup").asText()).isEqualTo(made);
        assertThat(requests.get(0).getValue().path("ok").asBoolean()).isTrue();
        assertThat(requests.get(1).getValue().path("text").asText())
                .startsWith("Schedule nightly failed. There is no profile named prod.");
        assertThat(storedText()).doesNotContain("t0ken");
        steward("schedule", "remove", "nightly").exits(0);
        assertThat(memory.secrets).isEmpty();
    }

    @Test
    void aWebhookThatIsNotToldFailsTheRunButNotTheBackup() throws IOException {
        add("nightly", "--webhook", "--schema-only").exits(0);
        assertThat(run("nightly").exits(1).err()).contains("STEWARD_WEBHOOK_URL=…", "The backup itself succeeded.");
        writeSecrets("nightly", "STEWARD_WEBHOOK_URL=" + url);
        answer = 307;

        assertThat(run("nightly").exits(1).err()).contains("HTTP 307");
        hook.stop(0);
        assertThat(run("nightly").exits(1).err()).contains("could not be reached");

        assertThat(requests).hasSize(1);
        assertThat(backups()).hasSize(3);
        assertThat(storedText()).doesNotContain("t0ken");
    }
}
