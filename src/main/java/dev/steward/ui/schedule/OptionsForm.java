package dev.steward.ui.schedule;

import dev.steward.backup.Retention;
import dev.steward.failure.BadInput;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.protect.schedule.RunOptions;
import dev.steward.protect.schedule.Webhook;
import dev.steward.ui.model.Messages;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** What a run does beyond its backup, as it is typed. */
public final class OptionsForm {
    /** The digits by which megabytes and bytes differ. */
    private static final int MEGA = 6;

    final RetentionForm retention;
    final StringProperty rehearsalDays;
    final BooleanProperty webhook;
    final StringProperty url = new SimpleStringProperty("");
    final StringProperty failureUrl = new SimpleStringProperty("");

    /** In MB per second. */
    final StringProperty bandwidth;

    private final KeychainSecrets kept;

    OptionsForm(RunOptions start) {
        retention = RetentionForm.of(start.retention());
        bandwidth = new SimpleStringProperty(
                start.bandwidth() == 0
                        ? ""
                        : BigDecimal.valueOf(start.bandwidth(), MEGA)
                                .stripTrailingZeros()
                                .toPlainString());
        rehearsalDays = RetentionForm.fieldOf(start.rehearsalDays());
        webhook = new SimpleBooleanProperty(start.webhook());
        kept = start.kept();
    }

    /** Whether the keychain has this kind of URL, so that its field may stay empty. */
    public boolean isKept(String kind) {
        return kept.has(kind);
    }

    /** Takes the fields as they stand. The supplier throws a mistake in them. */
    Supplier<RunOptions> entered() {
        Supplier<Optional<Retention>> rules = retention.entered();
        String limit = bandwidth.get().strip();
        String days = rehearsalDays.get();
        boolean tells = webhook.get();
        return () -> new RunOptions(
                rules.get().orElse(null),
                bytesIn(limit),
                RetentionForm.numberIn(days),
                tells,
                tells ? kept : KeychainSecrets.NONE);
    }

    Supplier<Webhook> enteredWebhook() {
        var forAll = new Secret(webhook.get() ? url.get().strip() : "");
        var forFailures = new Secret(webhook.get() ? failureUrl.get().strip() : "");
        return () -> new Webhook(forAll, forFailures);
    }

    private static long bytesIn(String megabytes) {
        if (!megabytes.matches("|\\d{1,6}(\\.\\d{1,6})?")) {
            throw new BadInput(
                    Messages.of("scheduleEditor.notABandwidth", megabytes),
                    Messages.of("scheduleEditor.giveBandwidth"));
        }
        return megabytes.isEmpty()
                ? 0
                : new BigDecimal(megabytes).movePointRight(MEGA).longValue();
    }
}
