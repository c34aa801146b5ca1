package dev.steward.keychain;

import dev.steward.job.Blocking;
import dev.steward.job.Job;
import dev.steward.profile.Keychain.Shut;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.freedesktop.dbus.DBusPath;
import org.freedesktop.dbus.connections.impl.DBusConnection;
import org.freedesktop.dbus.connections.impl.DBusConnectionBuilder;
import org.freedesktop.dbus.exceptions.DBusException;
import org.freedesktop.dbus.exceptions.DBusExecutionException;
import org.freedesktop.dbus.matchrules.DBusMatchRuleBuilder;
import org.freedesktop.dbus.messages.DBusSignal;
import org.freedesktop.dbus.messages.Message;
import org.freedesktop.dbus.messages.MethodCall;
import org.jspecify.annotations.Nullable;

/** One conversation with the Secret Service over D-Bus. */
final class SecretBus implements AutoCloseable {
    static final DBusPath SERVICE = new DBusPath("/org/freedesktop/secrets");

    private static final String NAME = "org.freedesktop.secrets";
    private static final String INTERFACES = "org.freedesktop.Secret.";
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration PROMPT_TIMEOUT = Duration.ofMinutes(2);

    private final DBusConnection bus;
    private final Job job;

    SecretBus(String address, Job job) {
        this.job = job;
        try {
            // With no time limit of its own, the library tries once.
            bus = DBusConnectionBuilder.forAddress(address)
                    .withShared(false)
                    .transportConfig()
                    .withTimeout(0)
                    .back()
                    .build();
        } catch (DBusException | DBusExecutionException | IllegalArgumentException e) {
            throw Shut.absent("the desktop session's bus does not answer");
        }
    }

    /** The root path stands for no object. */
    static boolean isNone(Object path) {
        return ((DBusPath) path).getPath().equals("/");
    }

    /** @param method such as {@code Item.Delete} */
    List<Object> call(DBusPath object, String method, @Nullable String signature, Object... arguments) {
        int dot = method.indexOf('.');
        try {
            MethodCall call = bus.getMessageFactory()
                    .createMethodCall(
                            NAME,
                            object.getPath(),
                            INTERFACES + method.substring(0, dot),
                            method.substring(dot + 1),
                            (byte) 0,
                            signature,
                            arguments);
            bus.sendMessage(call);
            Message reply = Blocking.call(job, () -> Optional.ofNullable(call.getReply(REPLY_TIMEOUT.toMillis())))
                    .orElseThrow(() -> Shut.failed("The Secret Service did not answer."));
            List<Object> results = reply.getParameters() == null ? List.of() : List.of(reply.getParameters());
            if (reply instanceof org.freedesktop.dbus.messages.Error) {
                String error = reply.getName();
                throw error.endsWith("IsLocked")
                        ? Shut.locked("")
                        : error.endsWith("ServiceUnknown")
                                ? Shut.absent("no Secret Service, such as GNOME Keyring or KWallet, is running")
                                : Shut.failed(error + " " + results);
            }
            return results;
        } catch (DBusException | DBusExecutionException e) {
            throw Shut.failed(String.valueOf(e.getMessage()));
        }
    }

    /** Shows the desktop's unlock prompt, if there is one, and returns once the user has agreed. */
    void complete(Object prompt) {
        if (isNone(prompt)) {
            return;
        }
        var path = (DBusPath) prompt;
        var completed = new CompletableFuture<Optional<DBusSignal>>();
        try {
            bus.addGenericSigHandler(
                    DBusMatchRuleBuilder.create()
                            .withType("signal")
                            .withInterface(INTERFACES + "Prompt")
                            .withMember("Completed")
                            .withPath(path.getPath())
                            .build(),
                    signal -> completed.complete(Optional.of(signal)));
            job.describe("Waiting for the keychain to be unlocked");
            call(path, "Prompt.Prompt", "s", "");
            Optional<DBusSignal> answer = Blocking.await(
                    completed.completeOnTimeout(Optional.empty(), PROMPT_TIMEOUT.toSeconds(), TimeUnit.SECONDS), job);
            if (answer.isEmpty() || Boolean.TRUE.equals(answer.orElseThrow().getParameters()[0])) {
                throw Shut.locked(
                        answer.isEmpty()
                                ? "Nobody answered the desktop's prompt to unlock the keychain."
                                : "The prompt to unlock the keychain was dismissed, or could not be shown.");
            }
        } catch (DBusException e) {
            throw Shut.failed(String.valueOf(e.getMessage()));
        }
    }

    /** The service then ends this client's session, and takes down any prompt. */
    @Override
    public void close() {
        bus.disconnect();
    }
}
