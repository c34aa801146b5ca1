package dev.steward.workbench;

import dev.steward.clickhouse.Route;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.clickhouse.Timeouts;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.meltano.MissingTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Folders;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.ssh.SshRoute;
import dev.steward.text.LowerCaseWord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests a connection one step at a time, so that a failure shows where it lies. It changes nothing. */
public final class ConnectionTest {
    public enum Step implements LowerCaseWord {
        NAME("Name"),
        TCP("TCP"),
        SSH("SSH"),
        TLS("TLS"),
        LOGIN("Login"),
        VERSION("Version"),
        MELTANO("Meltano"),
        GRANTS("Grants");

        private final String title;

        Step(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }

        /** The steps that apply to a connection, in order. */
        public static List<Step> of(ConnectionSettings settings) {
            return Stream.of(values())
                    .filter(step -> step != SSH || settings.ssh() != null)
                    .toList();
        }
    }

    public enum Outcome implements LowerCaseWord {
        PASSED,
        WARNING,
        FAILED,
        SKIPPED
    }

    public record Check(Step step, Outcome outcome, String words) {}

    /**
     * How far a test came.
     *
     * @param checks up to the one that failed, if any
     * @param server null unless the login worked
     * @param obstacles for each feature what stands in its way, or nothing; empty unless the test came that far
     */
    public record Report(
            List<Check> checks,
            @Nullable Failure failure,
            @Nullable ServerInfo server,
            boolean readOnly,
            Map<Feature, String> obstacles) {
        public boolean passed(Step step) {
            return checks.stream().anyMatch(check -> check.step() == step && check.outcome() == Outcome.PASSED);
        }
    }

    private final Destination.Remote remote;
    private final ConnectionSettings settings;
    private final Consumer<Report> listener;
    private final Job job;
    private final List<Check> checks = new ArrayList<>();
    private final Map<Feature, String> obstacles = new EnumMap<>(Feature.class);
    private @Nullable Server server;

    /** @param listener told on the worker's thread how far the test has come */
    ConnectionTest(Destination.Remote remote, Consumer<Report> listener, Job job) {
        this.remote = remote;
        this.settings = remote.settings();
        this.listener = listener;
        this.job = job;
    }

    Report run(Folders folders, Server.Access access) {
        try {
            SshRoute ssh = settings.ssh() == null ? null : SshRoute.to(settings.ssh(), folders);
            reachFirstHost(ssh == null ? null : ssh.first());
            try (Route route = Route.direct(settings, Timeouts.of(settings)).tunnelled(folders, job)) {
                follow(route, ssh == null ? null : ssh.server());
                try (Server open = Server.connect(route, access, job)) {
                    server = open;
                    examine(new Connection(remote, open, remote.tables()));
                }
            }
            return report(null);
        } catch (Cancelled | Bug fault) {
            throw fault;
        } catch (Failure failure) {
            // With TLS 1.3 a server objects to a client's certificate only after the handshake.
            if (currentStep() == Step.LOGIN && ServerFailure.is(failure, ServerFailure.Kind.TLS)) {
                checks.remove(checks.size() - 1);
            }
            checks.add(new Check(currentStep(), Outcome.FAILED, failure.problem()));
            return report(failure);
        }
    }

    /** With a tunnel, the first host is the SSH server or its jump host. Each server looks up the next host itself. */
    private void reachFirstHost(@Nullable SshSettings ssh) {
        String host = ssh == null ? settings.host() : ssh.host();
        job.begin("Looking up " + host);
        String addresses = Route.lookUp(host, job);
        done(
                Outcome.PASSED,
                addresses.equals(host) ? host + " is an IP address." : host + " resolves to " + addresses + ".");
        if (ssh == null) {
            Route.direct(settings, Timeouts.of(settings)).probePort(job);
            done(Outcome.PASSED, settings.address() + " accepts connections.");
            return;
        }
        try {
            Route.direct(new ConnectionSettings(host, ssh.port(), false, "", Secret.NONE, ""), Timeouts.DEFAULT)
                    .probePort(job);
        } catch (ServerFailure failure) {
            throw ssh.unreachable(failure.detail());
        }
        done(Outcome.PASSED, "The SSH server " + ssh.address() + " accepts connections.");
    }

    private void follow(Route route, @Nullable SshSettings ssh) {
        if (ssh != null) {
            route.probePort(job);
            done(
                    Outcome.PASSED,
                    "The host key is known, " + ssh.user() + " is logged in, and the tunnel reaches "
                            + settings.address() + ".");
        }
        if (!settings.secure()) {
            boolean exposed = ssh == null && !settings.host().matches("localhost|127(\\.\\d+){3}|::1");
            done(
                    exposed ? Outcome.WARNING : Outcome.SKIPPED,
                    exposed ? "Not used, so the password and the data cross the network unencrypted." : "Not used.");
        } else if (settings.tls().verify()) {
            done(Outcome.PASSED, route.probeTls(job));
        } else {
            done(Outcome.WARNING, "Not verified: " + route.probeTls(job));
        }
    }

    private void examine(Connection connection) {
        Server open = connection.server();
        ServerInfo info = open.info();
        List<String> caveats = open.loginCaveats();
        done(
                caveats.isEmpty() ? Outcome.PASSED : Outcome.WARNING,
                ("Logged in as " + info.user() + (open.isReadOnly() ? ", read-only. " : ". ")
                                + String.join(" ", caveats))
                        .strip());
        done(
                info.isExpected() ? Outcome.PASSED : Outcome.WARNING,
                ("ClickHouse " + info.version() + (open.mayIdle() ? " in ClickHouse Cloud. " : ". ")
                                + String.join(" ", info.limits()))
                        .strip());
        try {
            connection.states(job).checkReadable();
            connection.locks(job).list();
            done(
                    Outcome.PASSED,
                    connection.tables().states() + " and " + connection.tables().locks() + " can be read.");
        } catch (Failure failure) {
            if (!(failure instanceof MissingTables) && !ServerFailure.is(failure, ServerFailure.Kind.MISSING_GRANT)) {
                throw failure;
            }
            // Only a warning: backups need no Meltano.
            done(Outcome.WARNING, Note.warning(failure).sentences());
        }
        Connection known = connection.withGrants(job);
        for (Feature feature : Feature.values()) {
            List<String> missing = known.missingGrants(feature);
            obstacles.put(
                    feature,
                    !missing.isEmpty()
                            ? "Needs " + String.join(" and ", missing)
                            : feature.writes() && open.isReadOnly() ? "The connection is read-only" : "");
        }
        long allowed = obstacles.values().stream().filter(String::isEmpty).count();
        done(
                allowed == obstacles.size() ? Outcome.PASSED : Outcome.WARNING,
                allowed == obstacles.size()
                        ? "Every feature is allowed."
                        : allowed + " of " + obstacles.size() + " features are allowed.");
    }

    /** The first step that has no result yet, or else the last. */
    private Step currentStep() {
        List<Step> steps = Step.of(settings);
        return steps.get(Math.min(checks.size(), steps.size() - 1));
    }

    private void done(Outcome outcome, String words) {
        checks.add(new Check(currentStep(), outcome, words));
        listener.accept(report(null));
    }

    private Report report(@Nullable Failure failure) {
        return new Report(
                List.copyOf(checks),
                failure,
                server == null ? null : server.info(),
                server != null && server.isReadOnly(),
                Collections.unmodifiableMap(new EnumMap<>(obstacles)));
    }
}
