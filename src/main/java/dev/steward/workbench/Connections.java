package dev.steward.workbench;

import dev.steward.clickhouse.Route;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Timeouts;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.project.MeltanoProject;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.profile.Folders;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.SecretRefused;
import dev.steward.sandbox.Sandbox;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens and tests connections, to the user's servers and to the sandbox. */
public final class Connections {
    private final Sandbox sandbox;
    private final Profiles profiles;
    private final Map<String, String> environment;

    Connections(Sandbox sandbox, Profiles profiles, Map<String, String> environment) {
        this.sandbox = sandbox;
        this.profiles = profiles;
        this.environment = environment;
    }

    public Connection connect(Destination destination, Server.Access access, Job job) {
        Destination.Remote remote = unlock(destination, job);
        job.begin("Connecting to " + remote.settings().address());
        Route route =
                Route.direct(remote.settings(), Timeouts.of(remote.settings())).tunnelled(Folders.of(environment), job);
        return new Connection(destination, Server.connect(route, accessTo(remote, access), job), remote.tables());
    }

    /** Also reads the user's grants, so that the window can disable what they do not allow. */
    public Connection connectWithGrants(Destination destination, Server.Access access, Job job) {
        Connection connection = connect(destination, access, job);
        try {
            return connection.withGrants(job);
        } catch (Failure failure) {
            connection.close();
            throw failure;
        }
    }

    public ConnectionTest.Report test(
            Destination destination, Server.Access access, Consumer<ConnectionTest.Report> listener, Job job) {
        Destination.Remote remote = unlock(destination, job);
        return new ConnectionTest(remote, listener, job).run(Folders.of(environment), accessTo(remote, access));
    }

    /** The secret that would be worth asking for after a failure to connect. */
    public static Optional<LoginSecret> secretWantedBy(Failure failure) {
        return failure instanceof SecretRefused refused
                ? Optional.of(refused.secret())
                : ServerFailure.is(failure, ServerFailure.Kind.LOGIN)
                        ? Optional.of(LoginSecret.PASSWORD)
                        : Optional.empty();
    }

    /**
     * Fills in the secrets. One from the environment goes only to the host, user or key that the profile was saved with,
     * so it never goes to a host that was just typed.
     */
    public Destination.Remote unlock(Destination destination, Job job) {
        Destination.Remote remote = resolve(destination, job);
        var allowed = new HashMap<String, String>();
        Optional<Destination.Remote> saved = remote.name().isEmpty() ? Optional.empty() : profiles.find(remote.name());
        saved.ifPresent(profile -> {
            for (LoginSecret secret : LoginSecret.values()) {
                if (secret.purposeIn(profile.settings()).equals(secret.purposeIn(remote.settings()))) {
                    allowed.put(secret.variable(), environment.getOrDefault(secret.variable(), ""));
                }
            }
        });
        return remote.unlocked(allowed, job);
    }

    /** The sandbox has an address only while it runs, so this opens it. */
    public Destination.Remote resolve(Destination destination, Job job) {
        return destination instanceof Destination.Remote remote
                ? remote
                : new Destination.Remote(sandbox.open(job), StateTables.DEFAULT);
    }

    /** The connection that Meltano would make in this project. */
    public MeltanoSettings settingsOf(MeltanoProject project) {
        return project.resolve(environment);
    }

    private static Server.Access accessTo(Destination.Remote remote, Server.Access asked) {
        return remote.readOnly() ? Server.Access.READ_ONLY : asked;
    }
}
