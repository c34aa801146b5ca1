package dev.steward.protect.schedule;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SftpLogin;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.failure.NeedsSecret;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.SecretRefused;
import dev.steward.storage.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Where a run, which can ask nobody, finds its secrets: in the schedule's secrets file, then in the keychain, then in the environment. */
public final class RunSecrets {
    private static final int MAX_BYTES = 100_000;

    /** The variable for each kind of secret in the keychain. */
    private static final Map<String, String> VARIABLES = Map.ofEntries(
            entry(LoginSecret.PASSWORD.word(), LoginSecret.PASSWORD.variable()),
                    entry(LoginSecret.TLS_PASSPHRASE.word(), LoginSecret.TLS_PASSPHRASE.variable()),
            entry(LoginSecret.SSH_SECRET.word(), LoginSecret.SSH_SECRET.variable()),
                    entry(RepositoryConfig.BACKUP_KEY, RepositoryConfig.KEY_VARIABLE),
            entry(RepositoryConfig.S3_SECRET_KEY, "AWS_SECRET_ACCESS_KEY"),
                    entry(RepositoryConfig.SFTP_SECRET, SftpLogin.VARIABLE),
            entry(Webhook.URL, Webhook.URL_VARIABLE), entry(Webhook.FAILURE_URL, Webhook.FAILURE_URL_VARIABLE));

    private final Path file;
    private final Set<String> inFile;
    private final Map<String, String> environment;
    private final boolean withKeychain;

    /** Reads the file, if there is one. */
    RunSecrets(Path file, Map<String, String> inherited, boolean withKeychain) {
        this.file = file;
        this.withKeychain = withKeychain;
        Map<String, String> lines = Files.exists(file) ? read(file) : Map.of();
        inFile = lines.keySet();
        environment = new HashMap<>(inherited);
        environment.putAll(lines);
    }

    /** The inherited variables, and those of the file. */
    public Map<String, String> environment() {
        return environment;
    }

    /** The secrets that a run must still fetch from the keychain. */
    public KeychainSecrets stillNeeded(KeychainSecrets kept) {
        return kept.only(kind -> withKeychain && !inFile.contains(VARIABLES.getOrDefault(kind, "")));
    }

    /** Does work that may need the secrets of these variables. If one is missing or wrong, the failure says where to put it. */
    public <T> T needing(List<String> variables, Supplier<T> work) {
        try {
            return work.get();
        } catch (Failure failure) {
            if (failure instanceof SecretRefused refused) {
                String variable = refused.secret().variable();
                throw missing(failure.problem(), variables.contains(variable) ? List.of(variable) : variables);
            }
            if (ServerFailure.is(failure, ServerFailure.Kind.LOGIN)) {
                throw missing(failure.problem(), List.of(LoginSecret.PASSWORD.variable()));
            }
            throw !variables.isEmpty() && (failure instanceof Keychain.Shut || failure instanceof NeedsSecret)
                    ? missing(failure.problem(), variables)
                    : failure;
        }
    }

    NeedsSecret missing(String problem, List<String> variables) {
        String lines = variables.stream().map(variable -> variable + "=…").collect(joining(" and "));
        return new NeedsSecret(
                problem,
                !variables.isEmpty() && inFile.containsAll(variables)
                        ? "Check " + lines + " in " + file + "."
                        : "A scheduled run cannot ask for secrets. Write the "
                                + (variables.size() == 1 ? "line " : "lines ") + lines + " into " + file
                                + ", and let only your user read that file.");
    }

    /** A value is all that follows the first equals sign, so a password needs no quoting. */
    private static Map<String, String> read(Path file) {
        requirePrivate(file);
        var values = new HashMap<String, String>();
        List<String> lines = TextFile.read(file, MAX_BYTES).lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            String[] parts = lines.get(index).split("=", 2);
            if (parts.length == 2 && (VARIABLES.containsValue(parts[0]) || parts[0].matches("AWS_[A-Z0-9_]+"))) {
                values.put(parts[0], parts[1]);
            } else if (!lines.get(index).isBlank() && !parts[0].startsWith("#")) {
                throw new NeedsSecret(
                        "Line " + (index + 1) + " of " + file + " does not set a secret that Steward knows.",
                        "Write each line as NAME=value, without spaces or quotes. The names are "
                                + String.join(", ", new TreeSet<>(VARIABLES.values()))
                                + " and the other AWS_ variables.");
            }
        }
        return values;
    }

    private static void requirePrivate(Path file) {
        PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        try {
            if (view != null
                    && !PosixFilePermissions.toString(view.readAttributes().permissions())
                            .endsWith("------")) {
                throw new NeedsSecret(
                        "Other users have access to " + file + ", which holds secrets.",
                        "Let only your user read that file, with chmod 600.");
            }
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }
}
