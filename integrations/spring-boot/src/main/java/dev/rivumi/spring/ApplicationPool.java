package dev.rivumi.spring;

import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.util.ClassUtils;

/** Finds the application's pool for the store. */
final class ApplicationPool {
    private static final boolean HAS_SPRING_JDBC = ClassUtils.isPresent(
            "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy",
            ApplicationPool.class.getClassLoader());

    private ApplicationPool() {}

    static DataSource named(String name, ApplicationContext context) {
        if (!context.containsBean(name) || !(context.getBean(name) instanceof DataSource bean)) {
            throw new InvalidPropertyException(
                    RivumiProperties.DATA_SOURCE,
                    "No DataSource bean has that name. The application has these: "
                            + List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(context, DataSource.class))
                            + ".");
        }
        try {
            return HAS_SPRING_JDBC ? outsideTransactions(bean) : bean;
        } catch (SQLException e) {
            throw new IllegalStateException("The DataSource " + name + " cannot be unwrapped.", e);
        }
    }

    /** Through such a proxy the store would get the caller's connection, and commit the caller's transaction. */
    private static DataSource outsideTransactions(DataSource source) throws SQLException {
        if (!source.isWrapperFor(TransactionAwareDataSourceProxy.class)) {
            return source;
        }
        return outsideTransactions(Objects.requireNonNull(
                source.unwrap(TransactionAwareDataSourceProxy.class).getTargetDataSource()));
    }
}
