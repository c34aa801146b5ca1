package dev.steward.protect.schedule;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.profile.Version;
import dev.steward.storage.ThisMachine;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.util.Timeout;

/** Where the end of each run is reported. The URLs are secrets, so no message quotes them or their hosts.
 *
 * @param failureUrl for a service that takes any request for a success; empty to send failures to {@code url} */
public record Webhook(Secret url, Secret failureUrl) {
    public static final String URL_VARIABLE = "STEWARD_WEBHOOK_URL";
    public static final String FAILURE_URL_VARIABLE = "STEWARD_WEBHOOK_FAILURE_URL";

    /** The kinds of secret in the keychain. */
    public static final String URL = "webhook_url";

    public static final String FAILURE_URL = "webhook_failure_url";

    private static final Timeout PATIENCE = Timeout.ofSeconds(10);

    public Webhook {
        Stream.of(url, failureUrl).filter(given -> !given.isEmpty()).forEach(Webhook::addressOf);
    }

    /** The URLs in the variables. Either may be empty. */
    public static Webhook in(Map<String, String> environment) {
        return new Webhook(
                new Secret(environment.getOrDefault(URL_VARIABLE, "")),
                new Secret(environment.getOrDefault(FAILURE_URL_VARIABLE, "")));
    }

    static Webhook of(Schedule schedule, RunSecrets secrets, Job job) {
        KeychainSecrets saved = schedule.options().kept();
        KeychainSecrets kept = secrets.stillNeeded(saved);
        Webhook given = in(secrets.environment());
        // Without its own URL, a failure would be reported as a success.
        List<String> variables =
                saved.has(FAILURE_URL) ? List.of(URL_VARIABLE, FAILURE_URL_VARIABLE) : List.of(URL_VARIABLE);
        Webhook found = secrets.needing(
                variables,
                () -> new Webhook(kept.findOr(given.url, URL, job), kept.findOr(given.failureUrl, FAILURE_URL, job)));
        if (found.url.isEmpty() || (saved.has(FAILURE_URL) && found.failureUrl.isEmpty())) {
            throw secrets.missing("The URL of the webhook is missing.", variables);
        }
        return found;
    }

    /** Sends one POST. It follows no redirect. */
    void tell(Schedule schedule, Run run) {
        var post = new HttpPost(addressOf(run.isOk() || failureUrl.isEmpty() ? url : failureUrl));
        // Chat services show this text.
        String text = "Schedule " + schedule.name() + (run.isOk() ? " succeeded. " : " failed. ") + run.message();
        ObjectNode json = run.summary().put("schedule", schedule.name()).put("machine", ThisMachine.name());
        post.setEntity(new StringEntity(JsonWriter.compact(json.put("text", text)), ContentType.APPLICATION_JSON));
        try (CloseableHttpClient client = HttpClients.custom()
                .useSystemProperties()
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .setUserAgent("Steward/" + Version.current())
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(PATIENCE)
                                .setSocketTimeout(PATIENCE)
                                .build())
                        .build())
                .build()) {
            int status = client.executeOpen(null, post, null).getCode();
            // Reading the rest of the reply could take any time.
            post.cancel();
            if (status / 100 != 2) {
                throw new Failure("The webhook answered with HTTP " + status + ".", "Check its URL.");
            }
        } catch (IOException e) {
            throw new Failure(
                    "The webhook could not be reached (" + e.getClass().getSimpleName() + ").",
                    "Check its URL and the network.");
        }
    }

    private static URI addressOf(Secret url) {
        var mistake = new BadInput(
                "The URL of the webhook cannot be used.",
                "Give an https:// or http:// URL that has no user name or password before its host.");
        try {
            var address = new URI(url.reveal().strip());
            if (!String.valueOf(address.getScheme()).matches("https?")
                    || address.getHost() == null
                    || address.getUserInfo() != null
                    || address.getPort() > 65_535) {
                throw mistake;
            }
            return address;
        } catch (URISyntaxException e) {
            throw mistake;
        }
    }
}
