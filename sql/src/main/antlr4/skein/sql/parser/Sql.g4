// PostgreSQL's dialect, with Greenplum's and YMatrix's table clauses.
//
// No decision looks past an expression or a subquery, so parsing takes linear time. `refuse` marks
// where valid SQL that Skein does not run begins; what follows that point is not described.
grammar Sql;

import Definitions, Routines;

options {
    superClass = ParserBase;
    caseInsensitive = true;
}

// The lexer makes none of these. `Tokenizer` gives a word the type of the keyword that it spells,
// and OPEN_QUERY to each parenthesis that encloses a query. A keyword that ANTLR reserves ends in `_`.
tokens {
    OPEN_QUERY,
    ALL, ALTER, ANALYSE, ANALYZE, AND, ANY, ARRAY, AS, ASC, ASYMMETRIC, AT, AUTHORIZATION, BETWEEN,
    BOTH, BY, CALL, CASCADE, CASE, CAST, CHECK, COLLATE, COLUMN, CONSTRAINT, COPY, CREATE, CROSS,
    CURRENT_CATALOG, CURRENT_DATE, CURRENT_ROLE, CURRENT_SCHEMA, CURRENT_TIME, CURRENT_TIMESTAMP,
    CURRENT_USER, CYCLE, DATA, DAY, DEFAULT, DELETE, DESC, DISTINCT, DISTRIBUTED, DROP, ELSE, END,
    ESCAPE, EXCEPT, EXISTS, EXPLAIN, EXTRACT, FALSE, FETCH, FILTER, FIRST, FOR, FOREIGN, FROM, FULL,
    GROUP, GROUPING, HAVING, HOUR, IF, ILIKE, IN, INHERITS, INNER, INSERT, INTERSECT, INTO, IS, ISNULL,
    JOIN, LAST, LATERAL, LEADING, LEFT, LIKE, LIMIT, LOCAL, LOCALTIME, LOCALTIMESTAMP, LOCATION,
    MATERIALIZED, MERGE, MINUTE, MONTH, NATURAL, NEXT, NO, NOT, NOTNULL, NULL, NULLS, OF, OFFSET, ON,
    ONLY, OR, ORDER, OUTER, OVER, OVERLAPS, OVERLAY, OVERRIDING, OWNER, PARTITION, PLACING, POSITION,
    PRECISION, PRIMARY, RANDOMLY, RECURSIVE, REFERENCES, REPLACE, REPLICATED, RESET, RESTRICT,
    RETURNING, RIGHT, ROW, ROWS, SCHEMA, SEARCH, SECOND, SELECT, SESSION, SESSION_USER, SET, SETS,
    SHOW, SIMILAR, SOME, SUBPARTITION, SUBSTRING, SYMMETRIC, TABLE, TABLESAMPLE, TABLESPACE, THEN, TIES,
    TIME, TO, TRAILING, TRIM, TRUE, UNION, UNIQUE, UNKNOWN, UPDATE, USER, USING, VALUES, VARIADIC,
    ABORT, ACCESS, BEGIN, CHAIN, CHARACTERISTICS, CHECKPOINT, CLUSTER, COMMIT, COMMITTED, CONFLICT,
    DEFERRABLE, EXCLUSIVE, FREEZE, ISOLATION, LEVEL, LOCK, LOCKED, MATCHED, MODE_, NOTHING,
    NOWAIT, READ, RELEASE, REPEATABLE, ROLLBACK, SAVEPOINT, SERIALIZABLE, SHARE, SKIP_, SOURCE,
    START, SYSTEM, TARGET, TRANSACTION, UNCOMMITTED, VACUUM, VALUE, WORK, WRITE, DO,
    BREADTH, DEPTH,
    CURRENT, EXCLUDE, FOLLOWING, GROUPS, NORMALIZED, ORDINALITY, OTHERS, PRECEDING, RANGE, UNBOUNDED,
    VARYING, VERBOSE, VIEW, WHEN, WHERE, WINDOW, WITH, WITHIN, WITHOUT, YEAR, ZONE
}

wholeStatement: statement EOF;

wholeExpression: expression EOF;

wholeSignature: signature EOF;

statement
    : data                                                                    # dataStatement
    | EXPLAIN (optionList | analyze=(ANALYZE | ANALYSE)? verbose=VERBOSE?) statement  # explain
    | COPY copySubject copySource                                             # copy
    | definition                                                              # definitionStatement
    | routineDefinition                                                       # routineStatement
    | (ANALYZE | ANALYSE) analyzeOptions? (analyzed (',' analyzed)*)?         # analyze
    | utility                                                                 # utilityStatement
    ;

// Sessions, transactions and upkeep

utility
    : (BEGIN (WORK | TRANSACTION)? | START TRANSACTION) transactionModes?     # begin
    | (COMMIT | END | ROLLBACK | ABORT) (WORK | TRANSACTION)? (AND NO? CHAIN)?  # finish
    | (SAVEPOINT | RELEASE SAVEPOINT? | ROLLBACK (WORK | TRANSACTION)? TO SAVEPOINT?)
      identifier                                                              # savepoint
    | SET (SESSION | LOCAL)? (SESSION CHARACTERISTICS AS)? TRANSACTION
      (transactionModes | IDENTIFIER {refuseIfAmong("SNAPSHOT");})            # setModes
    | SET (SESSION | LOCAL)? assignment                                       # set
    | RESET (ALL | settingName)                                               # reset
    | SHOW (ALL | settingName)                                                # show
    | CALL qualifiedName '(' expressions? ')'                                 # callProcedure
    | LOCK TABLE? (ONLY {refuse("ONLY");})? qualifiedName (',' qualifiedName)*
      (IN lockMode MODE_)? NOWAIT?                                             # lockTable
    | VACUUM (optionList | flags+=FULL? flags+=FREEZE? flags+=VERBOSE? flags+=(ANALYZE | ANALYSE)?)
      (analyzed (',' analyzed)*)?                                             # vacuum
    | CLUSTER ((VERBOSE | '(') {refuse("CLUSTER with options");})?
      (qualifiedName (USING identifier)? | identifier ON qualifiedName)?      # cluster
    | CHECKPOINT                                                              # checkpoint
    ;

transactionModes: transactionMode (','? transactionMode)*;

transactionMode: ISOLATION LEVEL isolationLevel | READ (ONLY | WRITE) | NOT? DEFERRABLE;

isolationLevel: READ (UNCOMMITTED | COMMITTED) | REPEATABLE READ | SERIALIZABLE;

lockMode: (ACCESS | ROW) (SHARE | EXCLUSIVE) | SHARE ((UPDATE | ROW) EXCLUSIVE)? | EXCLUSIVE;

// Writes

data: with? (queryBody | modification);

modification
    : INSERT INTO qualifiedName (AS identifier)? filled (query | DEFAULT VALUES)
      onConflict? returning?                                                  # insert
    | UPDATE modified setClause (FROM fromItem (',' fromItem)*)? rowFilter? returning?  # update
    | DELETE FROM modified (USING fromItem (',' fromItem)*)? rowFilter? returning?  # delete
    | MERGE INTO modified USING fromItem ON expression mergeWhen+ returning?  # merge
    ;

modified: (ONLY {refuse("ONLY");})? qualifiedName (AS? identifier)?;

filled: names? (OVERRIDING (SYSTEM | USER) VALUE)?;

onConflict
    : ON CONFLICT ('(' expressions ')' (WHERE partial=expression)? | ON CONSTRAINT identifier)?
      DO (NOTHING | UPDATE setClause (WHERE where=expression)?)
    ;

setClause: SET setItem (',' setItem)*;

setItem: (qualifiedName arrayIndex* | names) '=' expression;

rowFilter: WHERE expression (OF {refuse("WHERE CURRENT OF");})?;

mergeWhen: WHEN (MATCHED | NOT MATCHED (BY (SOURCE | TARGET))?) (AND expression)? THEN mergeAction;

mergeAction: INSERT filled (VALUES valuesRow | DEFAULT VALUES) | UPDATE setClause | DELETE | DO NOTHING;

returning: RETURNING (WITH {refuse("RETURNING WITH");})? selectItem (',' selectItem)*;

// Queries

query: with? queryBody;

subquery: OPEN_QUERY query ')';

with: WITH RECURSIVE? commonTable (',' commonTable)*;

commonTable
    : identifier names? AS (NOT? MATERIALIZED)?
      (OPEN_QUERY data | '(' modification) ')'
      searchClause? cycleClause?
    ;

searchClause: SEARCH (DEPTH | BREADTH) FIRST BY by+=identifier (',' by+=identifier)* SET sequence=identifier;

cycleClause
    : CYCLE by+=identifier (',' by+=identifier)* SET mark=identifier (TO on=operand DEFAULT off=operand)?
      USING path=identifier
    ;

queryBody
    : queryTerm orderBy?
      (lockings (limit offset? | offset limit?)? | (limit offset? | offset limit?) lockings?)?
    ;

lockings: locking+ | FOR READ ONLY;

locking
    : FOR ((NO KEY)? UPDATE | KEY? SHARE) (OF qualifiedName (',' qualifiedName)*)?
      (NOWAIT | SKIP_ LOCKED)?
    ;

queryTerm
    : queryTerm operator=INTERSECT quantifier? queryTerm                      # setOperation
    | queryTerm operator=(UNION | EXCEPT) quantifier? queryTerm               # setOperation
    | SELECT (DISTINCT ON ('(' distinctOn=expressions ')' | soleSubquery) | quantifier)?
      (selectItem (',' selectItem)*)?
      into?
      (FROM fromItem (',' fromItem)*)?
      (WHERE where=expression)?
      (GROUP BY repeats=(ALL | DISTINCT)? groupItem (',' groupItem)*)?
      (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)?                                # select
    | VALUES valuesRow (',' valuesRow)*                                       # values
    | TABLE qualifiedName                                                     # wholeTable
    | subquery                                                                # nestedQuery
    ;

into: INTO temporary? TABLE? qualifiedName;

quantifier: ALL | DISTINCT;

valuesRow: '(' expressions ')' | soleSubquery;

selectItem: (qualifiedName '.')? STAR | expression (AS label | bareLabel)?;

groupItem: expression | '(' ')' | GROUPING SETS '(' groupItem (',' groupItem)* ')';

orderBy: ORDER BY sortItem (',' sortItem)*;

sortItem: expression (ASC | DESC | USING using=('<' | '>'))? (NULLS (FIRST | LAST))?;

limit
    : LIMIT (ALL | expression)
    | FETCH (FIRST | NEXT) operand? (ROW | ROWS) (ONLY | WITH TIES)
    ;

offset: OFFSET expression (ROW | ROWS)?;

fromItem: fromPrimary join*;

join
    : CROSS JOIN fromPrimary
    | NATURAL joinKind? JOIN fromPrimary
    | joinKind? JOIN fromItem (ON expression | USING names (AS {refuse("an alias of USING");})?)
    ;

joinKind: INNER | (LEFT | RIGHT | FULL) OUTER?;

fromPrimary
    : (ONLY {refuse("ONLY");})? qualifiedName alias? sample?            # namedTable
    | LATERAL? subquery alias?                                                # derivedTable
    | LATERAL? (tableCall | ROWS FROM '(' tableCall (',' tableCall)* ')')
      (WITH ORDINALITY)? (alias | recordAlias)?                               # functionTable
    | '(' fromItem ')' alias?                                                 # nestedJoin
    ;

sample: TABLESAMPLE identifier '(' expression ')' (REPEATABLE {refuse("a repeatable sample");})?;

tableCall: functionName ('(' arguments? ')' | soleSubquery);

recordAlias: (AS | AS? identifier) '(' recordField (',' recordField)* ')';

recordField: identifier type;

alias: AS? identifier names?;

// Expressions. In both rules the operators that bind most tightly come first.

expressions: expression (',' expression)*;

expression
    : operand predicate?                                                      # predicated
    | expression comparator quantified                                        # quantifiedComparison
    | expression comparator expression                                        # comparison
    | expression IS NOT? DISTINCT FROM operand                                # distinctTest
    | expression (IS NOT? test=(NULL | TRUE | FALSE | UNKNOWN) | test=(ISNULL | NOTNULL))  # valueTest
    | expression IS NOT? IDENTIFIER? NORMALIZED                               # normalizedTest
    | expression IS NOT? IDENTIFIER {refuseIfAmong("JSON", "DOCUMENT");}      # otherTest
    | NOT expression                                                          # negation
    | expression operator=AND expression                                      # logical
    | expression operator=OR expression                                       # logical
    ;

comparator: '=' | '<>' | '!=' | '<' | '<=' | '>' | '>=';

quantified: (ANY | SOME | ALL) (subquery | '(' expression ')');

predicate
    : NOT? BETWEEN (SYMMETRIC | ASYMMETRIC)? low=operand AND high=operand     # between
    | NOT? IN (subquery | '(' expressions ')')                                # in
    | NOT? (LIKE | ILIKE | SIMILAR TO)
      (pattern=operand (ESCAPE escape=operand)? | quantified)                 # like
    | OVERLAPS operand                                                        # overlaps
    ;

operand
    : (INTEGER | DECIMAL)                                                     # number
    | string                                                                  # text
    | value=(TRUE | FALSE | NULL | DEFAULT)                                   # keywordValue
    | PARAMETER                                                               # parameter
    | scalarType string intervalFields?                                       # typedLiteral
    | qualifiedName                                                           # column
    | qualifiedName '.' STAR                                                  # wholeRow
    | functionName ('(' (STAR | quantifier? arguments orderBy?)? ')' | soleSubquery)
      callSuffix                                                              # call
    | '(' expressions ')' ('.' {refuse("a field of a row");})?                # parenthesized
    | ROW ('(' expressions ')' | soleSubquery)                                # row
    | subquery                                                                # scalarSubquery
    | EXISTS subquery                                                         # exists
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END         # case
    | CAST '(' expression AS type ')'                                         # cast
    | EXTRACT '(' (identifier | string) FROM expression ')'                   # extract
    | POSITION '(' operand IN operand ')'                                     # position
    | SUBSTRING '(' expression substringRange ')'                             # substring
    | OVERLAY '(' expression
      (PLACING expression FROM expression (FOR expression)? | (',' expression)+) ')'  # overlay
    | TRIM ('(' (BOTH | LEADING | TRAILING)?
      (FROM from=expressions | first=expressions (FROM from=expressions)?) ')' | soleSubquery)  # trim
    | name=(CURRENT_DATE | CURRENT_TIME | CURRENT_TIMESTAMP | LOCALTIME | LOCALTIMESTAMP
      | CURRENT_USER | CURRENT_ROLE | SESSION_USER | USER | CURRENT_CATALOG | CURRENT_SCHEMA)
      ('(' INTEGER? ')')?                                                     # sessionValue
    | ARRAY '[' (expressions | '[' {refuse("an array of more than one dimension");})? ']'  # array
    | ARRAY subquery                                                          # arrayQuery
    | BITS {refuse("a bit string");}                                          # otherValue
    | operand arrayIndex                                                      # subscript
    | operand '::' type                                                       # postfixCast
    | operator=('+' | '-') operand                                            # prefix
    | operand COLLATE qualifiedName                                           # collate
    | operand AT TIME ZONE operand                                            # atTimeZone
    | operand operator='^' operand                                            # infix
    | operand operator=(STAR | '/' | '%') operand                             # infix
    | operand operator=('+' | '-') operand                                    # infix
    | operator=OPERATOR operand                                               # prefix
    | operand operator=OPERATOR operand                                       # infix
    | operand operator=OPERATOR quantified                                    # quantifiedInfix
    | operand OTHER_OPERATOR {refuse("the operator " + previousWord());}      # otherInfix
    ;

arrayIndex: '[' low=expression? (colon=':' high=expression?)? ']';

// A list whose only entry is a scalar subquery. It looks like a query in two pairs of parentheses.
soleSubquery: OPEN_QUERY subquery ')';

arguments: argument (',' argument)*;

argument
    : (identifier ('=>' | ':='))? expression
    | VARIADIC {refuse("VARIADIC");}
    ;

callSuffix
    : (WITHIN GROUP '(' orderBy ')')?
      (FILTER '(' WHERE expression ')')?
      over?
    ;

over: OVER (identifier | window);

namedWindow: identifier AS window;

window: '(' identifier?? (PARTITION BY expressions)? orderBy? frame? ')';

frame: (ROWS | RANGE | GROUPS) (BETWEEN frameBound AND)? frameBound (EXCLUDE exclusion)?;

frameBound: (UNBOUNDED | operand) (PRECEDING | FOLLOWING) | CURRENT ROW;

exclusion: CURRENT ROW | GROUP | TIES | NO OTHERS;

when: WHEN condition=expression THEN result=expression;

substringRange
    : FROM from=expression (FOR count=expression)?
    | FOR count=expression (FROM from=expression)?
    | ',' from=expression (',' count=expression)?
    | SIMILAR pattern=operand ESCAPE escape=operand
    ;

type: scalarType intervalFields? arrayBounds?;

arrayBounds: ('[' INTEGER? ']')+ | ARRAY ('[' INTEGER ']')?;

scalarType
    : (identifier '.')? identifier (PRECISION | VARYING)?
      ('(' signedNumber (',' signedNumber)* ')')? ((WITH | WITHOUT) TIME ZONE)?
    ;

intervalFields: intervalField (TO intervalField)?;

intervalField: unit=(YEAR | MONTH | DAY | HOUR | MINUTE | SECOND) ('(' INTEGER ')')?;

// Utilities

copySubject: qualifiedName names? | (OPEN_QUERY | '(') {refuse("COPY TO");};

copySource
    : FROM (string | IDENTIFIER {refuseIfAmong("STDIN", "PROGRAM");})
      WITH? (optionList (IDENTIFIER {refuseIfAmong("LOG", "SEGMENT");})? | oldCopyOption*)
      (WHERE {refuse("COPY with WHERE");} | ON {refuse("ON SEGMENT");})?
    | TO {refuse("COPY TO");}
    ;

oldCopyOption
    : name=(IDENTIFIER | FREEZE | NULL | ESCAPE) (AS? string)?
    | (LIMIT | NOT) {refuse("this option of COPY");}
    ;

analyzeOptions: (VERBOSE | '(') {refuse("ANALYZE with options");};

analyzed: qualifiedName names?;

assignment
    : TIME ZONE (DEFAULT | LOCAL | optionValue | scalarType east=string intervalFields?)
    | SCHEMA string
    | qualifiedName (TO | '=') (DEFAULT | optionValue (',' optionValue)*)
    ;

settingName: TIME ZONE | TRANSACTION ISOLATION LEVEL | qualifiedName;

optionList: '(' option (',' option)* ')';

option: label ('.' label)? ('='? optionValue | STAR | names)?;

optionValue: string | signedNumber | identifier | TRUE | FALSE | ON | COLUMN;

signedNumber: ('+' | '-')? (INTEGER | DECIMAL);

// Names

string: STRING | ESCAPED_STRING | DOLLAR_STRING | UNICODE_STRING {refuse("the prefix U&");};

names: '(' identifier (',' identifier)* ')';

qualifiedName: identifier ('.' label)*;

functionName: identifier '.' label | IDENTIFIER | QUOTED_IDENTIFIER | freeWord | suffixWord | LEFT | RIGHT;

identifier: IDENTIFIER | QUOTED_IDENTIFIER | freeWord | suffixWord | syntaxFunction;

bareLabel: IDENTIFIER | QUOTED_IDENTIFIER | freeWord | syntaxFunction;

label: identifier | reservedWord;

// Keywords that can name anything.
freeWord
    : ALTER | AT | BY | CALL | CASCADE | COPY | CYCLE | DATA | DELETE | DROP | ESCAPE | EXPLAIN | FIRST
    | GROUPING | IF | INHERITS | INSERT | LAST | LOCAL | LOCATION | MATERIALIZED | MERGE | NEXT | NO
    | NULLS | OF | OVERRIDING | OWNER | RANDOMLY | RECURSIVE | REPLACE | REPLICATED | RESET | RESTRICT
    | ROWS | SCHEMA | SEARCH | SESSION | SET | SETS | SHOW | SUBPARTITION | TABLESPACE | TIES | TIME
    | UNKNOWN | UPDATE | VIEW | ZONE | definitionWord | routineWord
    | CURRENT | EXCLUDE | FOLLOWING | GROUPS | NORMALIZED | ORDINALITY | OTHERS | PRECEDING | RANGE
    | UNBOUNDED | BREADTH | DEPTH
    | ABORT | ACCESS | BEGIN | CHAIN | CHARACTERISTICS | CHECKPOINT | CLUSTER | COMMIT | COMMITTED
    | CONFLICT | DEFERRABLE | EXCLUSIVE | FREEZE | ISOLATION | LEVEL | LOCK | LOCKED | MATCHED
    | MODE_ | NOTHING | NOWAIT | READ | RELEASE | REPEATABLE | ROLLBACK | SAVEPOINT | SERIALIZABLE
    | SHARE | SKIP_ | SOURCE | START | SYSTEM | TARGET | TRANSACTION | UNCOMMITTED | VACUUM | VALUE
    | WORK | WRITE
    ;

// Keywords that can continue an expression, and so need AS to name a result column.
suffixWord
    : DAY | FILTER | HOUR | MINUTE | MONTH | OVER | PARTITION | PRECISION | SECOND | VARYING | WITHIN
    | WITHOUT | YEAR
    ;

// Keywords that mean something of their own before a parenthesis.
syntaxFunction: EXISTS | EXTRACT | OVERLAY | POSITION | ROW | SUBSTRING | TRIM | VALUES;

reservedWord
    : ALL | ANALYSE | ANALYZE | AND | ANY | ARRAY | AS | ASC | ASYMMETRIC | AUTHORIZATION | BETWEEN
    | BOTH | CASE | CAST | CHECK | COLLATE | COLUMN | CONSTRAINT | CREATE | CROSS | CURRENT_CATALOG
    | CURRENT_DATE | CURRENT_ROLE | CURRENT_SCHEMA | CURRENT_TIME | CURRENT_TIMESTAMP | CURRENT_USER
    | DEFAULT | DESC | DISTINCT | DISTRIBUTED | DO | ELSE | END | EXCEPT | FALSE | FETCH | FOR | FOREIGN
    | FROM | FULL | GROUP | HAVING | ILIKE | IN | INNER | INTERSECT | INTO | IS | ISNULL | JOIN
    | LATERAL | LEADING | LEFT | LIKE | LIMIT | LOCALTIME | LOCALTIMESTAMP | NATURAL | NOT | NOTNULL
    | NULL | OFFSET | ON | ONLY | OR | ORDER | OUTER | OVERLAPS | PLACING | PRIMARY | REFERENCES
    | RETURNING | RIGHT | SELECT | SESSION_USER | SIMILAR | SOME | SYMMETRIC | TABLE | TABLESAMPLE
    | THEN | TO | TRAILING | TRUE | UNION | UNIQUE | USER | USING | VARIADIC | VERBOSE | WHEN | WHERE
    | WINDOW | WITH
    ;

// Tokens

OPEN: '(';
CLOSE: ')';
DOT: '.';
STAR: '*';
SEMICOLON: ';';

// `QuestionMarks` adds `?`, `?|` and `?&`.
OPERATOR
    : '||' | '|' | '&' | '#' | '<<' | '>>' | '@' | '|/' | '||/' | '^@' | '!'? '~' '~'? '*'?
    | '->' | '->>' | '#>' | '#>>' | '#-' | '@>' | '<@' | '&&' | '@@' | '@?'
    ;

OTHER_OPERATOR: '<->';

INTEGER: DIGITS | '0x' ('_'? [0-9a-f])+ | '0o' ('_'? [0-7])+ | '0b' ('_'? [01])+;
DECIMAL: (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? | DIGITS EXPONENT;
NUMBER_WITH_JUNK: (DIGITS ('.' DIGITS?)? | '.' DIGITS) LETTER;
PARAMETER: '$' [0-9]+ | '?';

// Strings that only a line break separates are one string.
STRING: 'n'? QUOTED (CONTINUATION QUOTED)*;
ESCAPED_STRING: 'e\'' (~['\\] | '\'\'' | '\\' .)* '\'';
BITS: [bx] QUOTED;
UNICODE_STRING: 'u&' (QUOTED | QUOTED_IDENTIFIER);

// These two match only the opening; `Tokenizer` finds the end, which a regular language cannot.
DOLLAR_STRING: '$' (LETTER (LETTER | [0-9])*)? '$';
BLOCK_COMMENT: '/*';

IDENTIFIER: LETTER (LETTER | [0-9$])*;
QUOTED_IDENTIFIER: '"' (~'"' | '""')* '"';

LINE_COMMENT: '--' ~[\r\n]* -> skip;
SPACE: [ \t\r\n\f\u000B]+ -> skip;
STRAY: .;

fragment QUOTED: '\'' (~'\'' | '\'\'')* '\'';
fragment CONTINUATION: [ \t]* [\r\n] [ \t\r\n]*;
fragment DIGITS: [0-9] ('_'? [0-9])*;
fragment EXPONENT: 'e' [+-]? DIGITS;
fragment LETTER options { caseInsensitive = false; }: [a-zA-Z_\u0080-\u{10FFFF}];
