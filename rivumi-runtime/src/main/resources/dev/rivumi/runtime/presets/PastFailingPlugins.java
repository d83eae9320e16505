import java.util.Collections;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.ProjectExecutionEvent;
import org.apache.maven.execution.ProjectExecutionListener;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.lifecycle.internal.MojoExecutor;
import org.apache.maven.lifecycle.internal.ProjectIndex;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.project.DependencyResolutionException;

/**
 * A Maven 3 extension that goes on when a plugin fails, as many do without the project's sources, so that the later
 * plugins and modules fetch what they need too. A plugin or dependency that cannot be fetched still fails the build.
 */
@Named
public class PastFailingPlugins implements ProjectExecutionListener {
    @Inject
    private MojoExecutor executor;

    @Override
    public void beforeProjectLifecycleExecution(ProjectExecutionEvent event) throws LifecycleExecutionException {
        MavenSession session = event.getSession();
        for (MojoExecution step : event.getExecutionPlan()) {
            try {
                executor.execute(session, Collections.singletonList(step), new ProjectIndex(session.getProjects()));
            } catch (LifecycleExecutionException e) {
                if (isFailedDownload(e.getCause())) {
                    throw e;
                }
            }
            // By this, the modules that depend on this one know that it has been compiled.
            event.getProject().addLifecyclePhase(step.getLifecyclePhase());
        }
        event.getExecutionPlan().clear();
    }

    private static boolean isFailedDownload(Throwable cause) {
        return cause instanceof DependencyResolutionException
                || (cause != null && cause.getCause() instanceof PluginResolutionException);
    }

    @Override
    public void beforeProjectExecution(ProjectExecutionEvent event) {}

    @Override
    public void afterProjectExecutionSuccess(ProjectExecutionEvent event) {}

    @Override
    public void afterProjectExecutionFailure(ProjectExecutionEvent event) {}
}
