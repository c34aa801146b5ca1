package dev.steward.ui.ingest;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.access.AccountPurpose.Purpose;
import dev.steward.ingest.access.Grantee;
import dev.steward.ingest.access.NewAccount;
import dev.steward.ingest.access.ToolForm;
import dev.steward.ingest.table.CdcTable;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Secret;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A form for a role and a user, with its script kept up to date. The password lives only here. */
public final class AccountViewModel extends ConnectedModel {
    public enum Input {
        USER,
        ROLE,
        DATABASES,
        HOSTS,
        PASSWORD
    }

    final ObjectProperty<CdcTable.Mode> mode = new SimpleObjectProperty<>(CdcTable.Mode.UPSERT);
    final BooleanProperty nested = new SimpleBooleanProperty();
    final BooleanProperty engines = new SimpleBooleanProperty();

    private final PlanReviews reviews;
    private final Map<Input, StringProperty> inputs = new EnumMap<>(Input.class);
    private final ObjectProperty<Purpose> purpose = new SimpleObjectProperty<>(Purpose.INGEST);
    private final ObjectProperty<@Nullable NewAccount> account = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> mistake = new SimpleObjectProperty<>();
    private final Loadable<List<String>> databases = loadable();

    /** Whether a user has been created with this password. The next user must then get a new one. */
    private boolean passwordUsed;

    AccountViewModel(PlanReviews reviews) {
        super(reviews.context());
        this.reviews = reviews;
        Stream.of(Input.values()).forEach(input -> inputs.put(input, new SimpleStringProperty("")));
        startOver();
        purpose.addListener((property, old, current) -> startOver());
        input(Input.USER).addListener((property, old, current) -> {
            if (passwordUsed) {
                newPassword();
            }
        });
        Stream.<ObservableValue<?>>concat(inputs.values().stream(), Stream.of(purpose, nested, engines))
                .forEach(value -> value.addListener((property, old, current) -> rewrite()));
        rewrite();
    }

    /** Offers the databases in which a CDC tool writes already. */
    void prepare(List<String> likely) {
        if (input(Input.DATABASES).get().isEmpty()) {
            input(Input.DATABASES).set(NameList.joined(likely));
        }
        databases.update(job -> new LiveSchema(context.session(job))
                .databases().stream().map(LiveDatabase::name).toList());
    }

    public StringProperty input(Input input) {
        return requireNonNull(inputs.get(input));
    }

    public ObjectProperty<Purpose> purposeProperty() {
        return purpose;
    }

    public ObservableValue<List<String>> databases() {
        return databases.orElse(List.of());
    }

    public ObservableValue<String> script() {
        return account.map(NewAccount::script).orElse("");
    }

    /** Why there is no script. */
    public ReadOnlyObjectProperty<@Nullable Failure> mistakeProperty() {
        return mistake;
    }

    /** Only for a CDC tool's user. */
    public ObservableValue<ToolForm> toolForm() {
        return mode.flatMap(chosen ->
                account.map(wanted -> wanted.accountPurpose().purpose() == Purpose.INGEST
                        ? new ToolForm(
                                context.server().settings(),
                                wanted.user().name(),
                                wanted.accountPurpose().databases().get(0),
                                chosen)
                        : null));
    }

    public void addDatabase(String name) {
        String typed = input(Input.DATABASES).get().strip();
        input(Input.DATABASES).set((typed.isEmpty() ? "" : typed + ", ") + TableName.readable(name));
    }

    public void newPassword() {
        passwordUsed = false;
        input(Input.PASSWORD).set(NewAccount.generatePassword().reveal());
    }

    public void run() {
        Optional.ofNullable(account.get())
                .ifPresent(wanted -> reviews.open(
                        Messages.of("account.create", wanted.user()),
                        Messages.of("common.create"),
                        job -> wanted.plan(context.server(), job),
                        plan -> with(Command.of("ingest role-script"), wanted.accountPurpose())
                                .option("--role", wanted.role().name())
                                .option("--user", wanted.user().name())
                                .each("--host", wanted.hosts())
                                .optionFrom("--password-file", "PASSWORD_FILE")
                                .flag("--run", true),
                        () -> passwordUsed = true));
    }

    public void checkUser() {
        NewAccount wanted = account.get();
        if (wanted != null) {
            String user = wanted.user().name();
            AccountPurpose needs = wanted.accountPurpose();
            context.open(new UserCheckViewModel(context, user, needs)
                    .runs(() ->
                            with(Command.of("ingest check-user", user), needs).on(context.connection())));
        }
    }

    private static Command with(Command command, AccountPurpose purpose) {
        return command.option("--for", purpose.purpose().name().toLowerCase(Locale.ROOT))
                .each("--database", purpose.databases())
                .flag("--nested", purpose.nested())
                .flag("--table-engines", purpose.engines());
    }

    private void startOver() {
        input(Input.USER).set(purpose.get().usualUser());
        input(Input.ROLE).set(purpose.get().usualRole());
        newPassword();
    }

    private void rewrite() {
        StateTables tables = context.connection().tables();
        try {
            account.set(new NewAccount(
                    new AccountPurpose(
                            purpose.get(),
                            NameList.in(input(Input.DATABASES).get()),
                            nested.get(),
                            engines.get(),
                            tables.states(),
                            tables.locks()),
                    Grantee.role(input(Input.ROLE).get().strip()),
                    Grantee.user(input(Input.USER).get().strip()),
                    new Secret(input(Input.PASSWORD).get()),
                    Stream.of(input(Input.HOSTS).get().split("[,\\s]+", -1))
                            .filter(host -> !host.isEmpty())
                            .toList()));
            mistake.set(null);
        } catch (BadInput bad) {
            account.set(null);
            mistake.set(bad);
        }
    }
}
