package dev.steward.ui.shell;

import dev.steward.clickhouse.Server;
import dev.steward.diagnostics.Diagnostics;
import dev.steward.diagnostics.Log;
import dev.steward.failure.Refusal;
import dev.steward.job.Work;
import dev.steward.journal.Note;
import dev.steward.profile.Version;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.MenuAction;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.SearchResult;
import dev.steward.workbench.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.value.ObservableValue;

/** What the menu bar offers. */
public final class Menus {
    /** The menu shows a separator between its groups. */
    public record Menu(String title, List<List<MenuAction>> groups) {
        public Menu {
            groups = groups.stream().filter(group -> !group.isEmpty()).toList();
        }
    }

    private final ShellViewModel shell;
    private final Log log;
    private final Path journalFolder;
    private final JobRunner jobs;
    private final Dialogs dialogs;

    Menus(ShellViewModel shell, Log log, Path journalFolder, JobRunner jobs, Dialogs dialogs) {
        this.shell = shell;
        this.log = log;
        this.journalFolder = journalFolder;
        this.jobs = jobs;
        this.dialogs = dialogs;
    }

    ObservableValue<List<Menu>> all() {
        return Bindings.createObjectBinding(this::current, shell.workspaceProperty());
    }

    void search() {
        List<SearchResult> actions = current().stream()
                .sorted(Comparator.comparing(menu -> !menu.title().equals(Messages.of("menus.actions"))))
                .flatMap(menu -> menu.groups().stream().flatMap(List::stream).map(item -> matchOf(item, menu)))
                .toList();
        var sources = new ArrayList<Work<List<SearchResult>>>(List.of(job -> actions));
        pages().forEach((page, screen) -> screen.searchSources().forEach(source -> sources.add(onPage(page, source))));
        dialogs.open(new SearchViewModel(jobs, sources));
    }

    void copyDiagnostics() {
        Server server = shell.connection().map(Connection::server).orElse(null);
        jobs.start(
                Messages.of("menus.copyDiagnostics"),
                job -> Diagnostics.of(log, server),
                text -> Messages.of("menus.copiedItNamesServers"),
                dialogs::copy,
                dialogs.showing(Messages.of("menus.nothingWasCopied")));
    }

    private SearchResult matchOf(MenuAction item, Menu menu) {
        if (item.denial().isEmpty()) {
            return new SearchResult(item.title(), SearchResult.Kind.ACTION, menu.title(), item.action());
        }
        String title = Messages.of("denied.notGranted", item.title());
        return new SearchResult(
                title,
                SearchResult.Kind.ACTION,
                menu.title(),
                () -> dialogs.showFailure(title, new Refusal(item.denial(), Messages.of("denied.reconnect"))));
    }

    private List<Menu> current() {
        return List.of(
                new Menu(Messages.of("menus.file"), List.of(connecting())),
                new Menu(Messages.of("menus.view"), viewing()),
                new Menu(Messages.of("menus.actions"), actionsOfPages()),
                new Menu(
                        Messages.of("menus.help"),
                        List.of(List.of(
                                new MenuAction(Messages.of("menus.copyDiagnostics"), this::copyDiagnostics),
                                new MenuAction(Messages.of("menus.aboutSteward"), this::about)))));
    }

    private List<List<MenuAction>> viewing() {
        var search = new MenuAction(Messages.of("menus.search"), "Shortcut+K", this::search);
        List<Page> pages = List.copyOf(pages().keySet());
        List<MenuAction> navigation = pages.stream()
                .map(page ->
                        new MenuAction(page.title(), "Shortcut+" + (pages.indexOf(page) + 1), () -> shell.goTo(page)))
                .toList();
        var refresh = new MenuAction(Messages.of("common.refresh"), "F5", shell::refresh);
        var jobList =
                new MenuAction(Messages.of("menus.showOrHideJobs"), "Shortcut+J", () -> flip(shell.jobBar.listOpen));
        var theme =
                new MenuAction(Messages.of("menus.switchBetweenLightAnd"), "Shortcut+Shift+D", () -> flip(shell.dark));
        return List.of(List.of(search), navigation, List.of(refresh, jobList, theme));
    }

    private List<List<MenuAction>> actionsOfPages() {
        var groups = new ArrayList<List<MenuAction>>();
        pages().forEach((page, screen) -> groups.add(screen.menuActions().stream()
                .map(item -> new MenuAction(item.title(), item.keys(), onPage(page, item.action()), item.denial()))
                .toList()));
        return groups;
    }

    private List<MenuAction> connecting() {
        var actions = new ArrayList<>(List.of(
                new MenuAction(
                        Messages.of("common.connectToServer"), "Shortcut+N", whenIdle(shell.welcome::askForServer)),
                new MenuAction(
                        Messages.of("common.openMeltanoProject"),
                        "Shortcut+O",
                        whenIdle(shell.welcome::askForProject))));
        if (shell.connection().filter(Connection::isSandbox).isEmpty()) {
            actions.add(new MenuAction(Messages.of("common.openSandbox"), whenIdle(shell::openSandbox)));
        }
        shell.connection()
                .ifPresent(open ->
                        actions.add(new MenuAction(Messages.of("menus.disconnect"), whenIdle(shell::disconnect))));
        return actions;
    }

    private void about() {
        dialogs.open(new ReportViewModel(
                Messages.of("menus.steward", Version.current()),
                List.of(
                        Note.info(Messages.of("menus.desktopToolForClickhouse")),
                        Note.info(Messages.of("menus.itsJournalIsIn", journalFolder, log.folder())))));
    }

    private Map<Page, Screen> pages() {
        return shell.workspace().map(workspace -> workspace.screens).orElse(Map.of());
    }

    /** For an action that changes the connection, which a running job still needs. */
    Runnable whenIdle(Runnable action) {
        return () -> {
            if (shell.busy().get()) {
                dialogs.showFailure(
                        Messages.of("menus.connectionStays"),
                        new Refusal(Messages.of("menus.jobIsRunning"), Messages.of("menus.waitForItOr")));
            } else {
                action.run();
            }
        };
    }

    private Work<List<SearchResult>> onPage(Page page, Work<List<SearchResult>> source) {
        return job -> SearchResult.forEachOf(
                source.run(job),
                match -> new SearchResult(match.name(), match.kind(), match.outcome(), onPage(page, match.open())));
    }

    private Runnable onPage(Page page, Runnable action) {
        return () -> {
            shell.goTo(page);
            action.run();
        };
    }

    private static void flip(BooleanProperty choice) {
        choice.set(!choice.get());
    }
}
