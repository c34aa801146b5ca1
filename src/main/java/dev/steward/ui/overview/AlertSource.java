package dev.steward.ui.overview;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Failure;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.overview.Alerts.Alert;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;

/**
 * One read of alerts. Its failure is an alert too, because an empty list would say that all is well.
 *
 * @param unread the sentence that says what is missing if the read fails
 */
record AlertSource(Loadable<List<Alert>> read, String unread) {
    /** @param answering false while the window shows that the connection is lost */
    ObservableValue<List<Alert>> shown(ObservableValue<Boolean> answering) {
        return Bindings.createObjectBinding(
                () -> read.failure()
                        .filter(failure -> !read.isLoading() && isNews(failure, answering.getValue()))
                        .map(failure -> List.of(alertOn(failure)))
                        .or(read::get)
                        .orElse(List.of()),
                read.valueProperty(),
                read.failureProperty(),
                read.loadingProperty(),
                answering);
    }

    private static boolean isNews(Failure failure, boolean answering) {
        boolean lost = !answering && failure instanceof ServerFailure server && server.isOfConnection();
        return !lost && !ServerFailure.is(failure, ServerFailure.Kind.MISSING_GRANT);
    }

    private Alert alertOn(Failure failure) {
        return new Alert(
                unread + " " + failure.problem(),
                List.of(new RemedyOffers.Offer(Messages.of("loadingPane.tryAgain"), read::retry)));
    }
}
