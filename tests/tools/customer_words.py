"""What make_customers builds its names, places and slips from."""

_MALE = """
james:jim,jimmy,jamie john:jack,johnny robert:bob,rob,bobby michael:mike,mick
william:bill,will,billy david:dave richard:rick,dick,rich joseph:joe,joey thomas:tom,tommy
charles:chuck,charlie christopher:chris daniel:dan,danny matthew:matt anthony:tony mark donald:don
steven:steve paul andrew:andy,drew joshua:josh kenneth:ken,kenny kevin:kev brian george timothy:tim
ronald:ron edward:ed,ted,eddie jason jeffrey:jeff ryan jacob:jake gary nicholas:nick eric
jonathan:jon stephen:steve lawrence:larry justin scott brandon benjamin:ben samuel:sam gregory:greg
alexander:alex,sandy francis:frank patrick:pat raymond:ray dennis:denny gerald:jerry jose:pepe
henry:hank,harry douglas:doug peter:pete zachary:zach walter:walt francisco:paco guillermo:memo
""".split()
_FEMALE = """
mary:molly,polly patricia:pat,trish,patty jennifer:jen,jenny linda elizabeth:liz,beth,betty
barbara:barb susan:sue,susie jessica:jess sarah:sally karen lisa nancy margaret:peggy,maggie,meg
sandra:sandy ashley kimberly:kim emily:em donna michelle:shelly carol amanda:mandy
dorothy:dot,dottie melissa:missy,mel deborah:debbie,deb stephanie:steph rebecca:becky sharon laura
cynthia:cindy kathleen:kathy,kate amy angela:angie anna:annie brenda pamela:pam emma nicole:nikki
helen:nell samantha:sam katherine:kate,kathy,katie christine:chris,tina rachel catherine:cathy
maria victoria:vicky,tori judith:judy jacqueline:jackie abigail:abby theresa:terry,tess
virginia:ginny alexandra:alex,sasha guadalupe:lupe
""".split()
MALE = [entry.split(":")[0] for entry in _MALE]
FEMALE = [entry.split(":")[0] for entry in _FEMALE]
NICKNAMES = {entry.split(":")[0]: entry.split(":")[1].split(",")
             for entry in _MALE + _FEMALE if ":" in entry}
FAMILY_NAMES = """
smith johnson williams brown jones garcia miller davis rodriguez martinez hernandez lopez gonzalez
wilson anderson thomas taylor moore jackson martin lee perez thompson white harris sanchez clark
ramirez lewis robinson walker young allen king wright scott torres nguyen hill flores green adams
nelson baker hall rivera campbell mitchell carter roberts o'brien kim patel chen wang mcdonald
""".split()

STREETS = """
main oak park pine maple cedar elm washington lake hill church mill river spring high sunset
""".split()
STREET_KINDS = [("street", "st"), ("avenue", "ave"), ("road", "rd"), ("drive", "dr"),
                ("lane", "ln"), ("court", "ct")]
STATES = """
CA TX FL NY PA IL OH GA NC MI NJ VA WA AZ MA TN IN MO MD WI CO MN SC AL LA KY OR OK CT UT
""".split()
DOMAINS = [f"{name}.example" for name in ["mail"] * 5 + ["post"] * 2 + ["inbox", "net", "home"]]

ONSETS = """
b b c d d f g h h j k l l m m n p r r s s t t v w z br ch cl cr dr fl gr kr pr sh st th tr
""".split()
VOWELS = "a a a e e e i i o o u ai ea ie ou y".split()
CODAS = [""] * 9 + "l m n n r r s t ck ll nd ng rt".split()

NEARBY_KEYS = {key: row[max(at - 1, 0):at] + row[at + 1:at + 2]
               for row in ["qwertyuiop", "asdfghjkl", "zxcvbnm", "1234567890"]
               for at, key in enumerate(row)}
SOUNDS = [("ph", "f"), ("ck", "k"), ("c", "k"), ("y", "i"), ("ie", "y"), ("ll", "l"), ("tt", "t"),
          ("son", "sen"), ("z", "s"), ("ou", "o"), ("ea", "ee"), ("th", "t"), ("m", "rn")]
