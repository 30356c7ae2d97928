// The statements that create, alter and drop things. `Sql.g4` imports these rules.
parser grammar Definitions;

tokens { INDEX, KEY, TRUNCATE }

// The keywords that are declared here. All can name anything.
definitionWord: INDEX | KEY | TRUNCATE;

definition
    : CREATE SCHEMA ifNotExists? identifier? schemaExtra?                     # createSchema
    | CREATE TABLE ifNotExists? qualifiedName tableShape? tableClause*
      (AS query (WITH NO? DATA)? distribution?)?                               # createTable
    | CREATE (OR REPLACE)? VIEW qualifiedName names? viewOptions? AS query viewOptions?  # createView
    | CREATE TABLESPACE identifier (OWNER {refuse("OWNER");})?
      LOCATION string (WITH optionList)?                                        # createTablespace
    | DROP kind=(SCHEMA | TABLE | VIEW | TABLESPACE) ifExists?
      qualifiedName (',' qualifiedName)* (CASCADE | RESTRICT)?                # drop
    | ALTER TABLE ifExists? (ONLY {refuse("ONLY");})? qualifiedName alteration  # alterTable
    ;

ifExists: IF EXISTS;

ifNotExists: IF NOT EXISTS;

schemaExtra: AUTHORIZATION {refuse("AUTHORIZATION");} | CREATE {refuse("CREATE within CREATE SCHEMA");};

tableShape
    : '(' (tableElement (',' tableElement)*)? ')'
    | PARTITION OF qualifiedName ('(' {refuse("a constraint of a partition");})? partitionBound
    | OF {refuse("a typed table");}
    ;

tableElement
    : identifier (type columnConstraint*)?
    | (CONSTRAINT identifier)? unenforcedConstraint
    | (LIKE | COLUMN) {refuse(previousWord() + " in a table definition");}
    ;

columnConstraint
    : (CONSTRAINT identifier)? (NOT? NULL | DEFAULT operand | unenforcedConstraint)
    | COLLATE qualifiedName
    | IDENTIFIER {refuseIfAmong("GENERATED", "ENCODING", "COMPRESSION", "STORAGE", "DEFERRABLE");}
    ;

unenforcedConstraint
    : (PRIMARY | FOREIGN) {refuse(previousWord() + " KEY");}
    | (UNIQUE | CHECK | REFERENCES) {refuse(previousWord());}
    ;

partitionBound
    : DEFAULT
    | FOR VALUES FROM '(' from=expressions ')' TO '(' to=expressions ')'
    | FOR VALUES IN '(' listed=expressions ')'
    | FOR VALUES WITH {refuse("hash partitioning");}
    ;

tableClause
    : distribution                                                            # distributedBy
    | PARTITION BY identifier '(' expressions ')'
      (('(' | SUBPARTITION) {refuse("Greenplum's classic partition syntax");})?  # partitionBy
    | ORDER BY '(' sortItem (',' sortItem)* ')'                               # sortedBy
    | WITH optionList                                                           # storageOptions
    | USING identifier                                                        # accessMethod
    | TABLESPACE identifier                                                   # inTablespace
    | (INHERITS {refuse("INHERITS");} | ON {refuse("ON COMMIT");})            # otherTableClause
    ;

distribution: DISTRIBUTED (BY names | RANDOMLY | REPLICATED | IDENTIFIER {refuseIfAmong("MASTERONLY");});

viewOptions: WITH {refuse("a view with options");};

alteration
    : SET TABLESPACE identifier (',' {refuse("more than one action in ALTER TABLE");})?
    | (SET ~TABLESPACE | label) {refuse("ALTER TABLE other than SET TABLESPACE");}
    ;
