package dev.steward.ui.restore;

import static java.util.Objects.requireNonNullElse;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.archive.AccessScript;
import dev.steward.archive.Backup;
import dev.steward.journal.Change;
import dev.steward.restore.account.AccountPlan;
import dev.steward.restore.account.AccountRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Secrets;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The users, roles, settings profiles, quotas and row policies of a backup, beside those of the server. */
public final class AccountsViewModel extends ConnectedDialog {
    /** One account. It has no {@code saved} side if only the server has it. */
    public record Line(
            AccountName name,
            @Nullable Account saved,
            @Nullable Account live) {
        public Change.Kind kind() {
            return Accounts.change(name, live, saved).kind();
        }

        public boolean isInConfiguration() {
            return requireNonNullElse(saved, live).inConfiguration();
        }

        boolean canBeRestored() {
            return saved != null && !saved.inConfiguration() && kind() != Change.Kind.UNCHANGED;
        }
    }

    final Loadable<List<Line>> all = loadable();
    final SelectableRows<Line> lines = new SelectableRows<>(Line::name);

    private final PlanReviews reviews;
    private final Backup backup;

    /** The ID is that of the account to select first, if any. */
    public AccountsViewModel(PlanReviews reviews, Backup backup, @Nullable ObjectId first) {
        super(reviews.context());
        this.reviews = reviews;
        this.backup = backup;
        all.valueProperty().addListener((property, old, current) -> {
            lines.setRows(current);
            if (old == null && first != null) {
                lines.selectFirst(line -> line.name.toString().equals(first.name()));
            }
            lines.selectSomething();
        });
        refresh();
    }

    public String title() {
        return Messages.of("accounts.title", backup.name());
    }

    public ObservableValue<String> inBackup() {
        return lines.selectedProperty()
                .map(Line::saved)
                .map(AccountsViewModel::shown)
                .orElse("");
    }

    public ObservableValue<String> onServer() {
        return lines.selectedProperty()
                .map(Line::live)
                .map(AccountsViewModel::shown)
                .orElse("");
    }

    public ObservableValue<Boolean> anyMissing() {
        return lines.rows()
                .map(rows -> !context.isReadOnly() && !missingAmong(rows).isEmpty());
    }

    public ObservableValue<Boolean> selectionRestorable() {
        return lines.selection()
                .map(chosen -> !context.isReadOnly() && chosen.stream().anyMatch(Line::canBeRestored));
    }

    public void restoreMissing() {
        restore(missingAmong(lines.rows().getValue()));
    }

    /** To choose an account that differs is to ask for it to be overwritten. */
    public void restoreSelected() {
        restore(lines.selection().getValue().stream()
                .filter(Line::canBeRestored)
                .toList());
    }

    public void export() {
        context.saveText(Messages.of("accounts.exportTitle"), "access.sql", job -> AccessScript.of(backup));
    }

    /** What would widen an existing account is a risk in the plan, which the user must tick. */
    private void restore(List<Line> chosen) {
        var request = new AccountRequest(
                backup, chosen.stream().map(line -> line.name.toString()).toList(), true);
        reviews.open(
                Messages.of("accounts.restoreTitle"),
                Messages.of("accounts.restore"),
                job -> AccountPlan.alone(request, true, context.server(), job),
                plan -> Command.of("restore")
                        .from(reviews.source())
                        .each("--account", request.names())
                        .flag("--overwrite-accounts", chosen.stream().anyMatch(line -> line.live != null))
                        .ifRisky("--accept-loss", plan),
                this::refresh);
    }

    private void refresh() {
        all.update(job -> {
            Accounts live = new LiveAccounts(context.session(job)).required();
            Accounts saved = Accounts.in(backup, live);
            return Stream.concat(
                            saved.byName().keySet().stream(),
                            live.byName().keySet().stream()
                                    .filter(any -> !saved.all().isEmpty()))
                    .distinct()
                    .map(name -> new Line(
                            name, saved.find(name).orElse(null), live.find(name).orElse(null)))
                    .sorted(Comparator.comparing(Line::kind)
                            .thenComparing(Line::isInConfiguration)
                            .thenComparing(Line::name))
                    .toList();
        });
    }

    private static List<Line> missingAmong(List<Line> rows) {
        return rows.stream()
                .filter(line -> line.live == null && line.canBeRestored())
                .toList();
    }

    private static String shown(Account account) {
        return Secrets.masked(account.text()).strip();
    }
}
