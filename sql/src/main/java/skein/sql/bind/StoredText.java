package skein.sql.bind;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.function.Function;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Query;
import skein.sql.syntax.Statement;

/// Parses the SQL that the catalog holds, and keeps the results.
final class StoredText {
  private static final int CACHED_TEXTS = 1024;

  private static final LoadingCache<String, Query> QUERIES =
      cache(sql -> ((Statement.Select) SqlText.statement(sql).statement()).query());
  private static final LoadingCache<String, Expression> EXPRESSIONS = cache(SqlText::expression);

  private StoredText() {}

  private static <T> LoadingCache<String, T> cache(Function<String, T> parser) {
    return CacheBuilder.newBuilder()
        .maximumSize(CACHED_TEXTS)
        .build(CacheLoader.from(parser::apply));
  }

  static Query query(String sql) {
    return QUERIES.getUnchecked(sql);
  }

  static Expression expression(String sql) {
    return EXPRESSIONS.getUnchecked(sql);
  }
}
