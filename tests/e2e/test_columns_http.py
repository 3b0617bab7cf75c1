"""`POST /api/v0/columns`."""
ROUTE = "/api/v0/columns"


def test_columns_have_roles_and_distinct_examples(serve):
    rows = "".join(f"{i};{name};{name.lower()}@example.org\n"
                   for i, name in enumerate(["An", "An", "Bo", "Cas", "Dirk"]))
    _, name, mail = serve().post(ROUTE, "id;Voornaam;contact\n" + rows).json["columns"]
    assert name == {"name": "Voornaam", "role": "given_name", "examples": ["An", "Bo", "Cas"]}
    assert mail["role"] == "email"


def test_odd_tables_keep_their_columns(serve):
    server = serve()
    for table, names in [("a,b\n", ["a", "b"]),
                         (",a,A,a\n0,1,2,3\n1,4\n", ["", "a", "A", "a"]),
                         ('{"n": {"first": "An"}}\n{"tags": ["x"]}\n', ["n.first", "tags.0"]),
                         ("[]", [])]:
        assert [column["name"] for column in server.post(ROUTE, table).json["columns"]] == names


def test_a_broken_table_is_refused_with_its_line(serve):
    reply = serve().post(ROUTE, 'a,b\n1,2\n3,"4\n')
    assert reply.status == 400 and "line 3" in reply.text
