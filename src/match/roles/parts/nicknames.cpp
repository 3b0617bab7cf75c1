#include "roles/parts/nicknames.hpp"

#include <algorithm>
#include <string>

#include "reconciler/text/fold.hpp"
#include "roles/parts/spelling.hpp"
#include "support/hashing.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Groups end in a comma. A name on its own only helps to recognise a column of given names.
constexpr std::string_view kBuiltInNames =
    // English
    "abigail abby abbie gail,abraham abe bram,adam,albert al bert bertie,"
    "alexander alex alec sandy xander sasha,alexandra alex alexa sandra sandy sasha lexi,"
    "alfred alf alfie fred,alice ally allie,amanda mandy,amelia millie,amy,andrew andy drew,"
    "angela angie,ann anne anna annie nancy,anthony antony tony,archibald archie,"
    "arthur art artie,barbara barb babs,beatrice bea trixie,benjamin ben benny benji,"
    "bernard bernie,bradley brad,brian,caroline carolyn carol carrie,"
    "catherine katherine kathryn cathy kathy kate katie kitty kay,"
    "charles charlie charley chuck chas,charlotte lottie charlie,"
    "christine christina chris tina chrissie,christopher chris kit,cynthia cindy,"
    "daniel dan danny,david dave davy davey,deborah debra debbie deb,dennis denny,"
    "donald don donnie,dorothy dot dottie dolly,douglas doug,edmund ed eddie ned,"
    "edward ed eddie eddy ted teddy ned,edwin ed eddie,eleanor ellie nell nora,"
    "elizabeth elisabeth liz lizzie beth betty betsy bess eliza libby,emily em emmy,emma em,eric,"
    "ernest ernie,eugene gene,florence flo flossie,frances fran fanny,francis frank frankie,"
    "frederick frederic fred freddie freddy,geoffrey jeffrey geoff jeff,george georgie,"
    "gerald gerry jerry,gregory greg,harold harry hal,helen nell nellie,howard howie,henry harry "
    "hank hal,"
    "herbert herb bert,isabella isabel isabelle bella izzy,jacob jake,jacqueline jackie,"
    "james jim jimmy jamie,jane jenny janie,jason,jennifer jen jenny,jessica jess jessie,joan,"
    "john jack johnny jon,jonathan jon jonny,joseph joe joey,josephine jo josie,joshua josh,"
    "judith judy,karen,kathleen kathy kate katie,kenneth ken kenny,kevin kev,kimberly kim,laura,"
    "lawrence laurence larry laurie,leonard len lenny leo,linda,louis lewis luis lou,"
    "margaret maggie meg peggy madge margie,mark,martha marty,martin marty,mary marie molly polly "
    "mae,"
    "matthew matt matty,melissa mel missy,michael mike mick mickey,michelle shelly,"
    "nathaniel nathan nat nate,nicholas nick nicky,nicole nikki,oliver ollie,olivia liv,"
    "pamela pam,patricia pat patty trish tricia,patrick pat paddy,paul,penelope penny,peter pete,"
    "philip phillip phil,rachel,raymond ray,rebecca becky becca,reginald reg reggie,"
    "richard rich richie rick ricky dick,robert rob robbie bob bobby bert robin,"
    "ronald ron ronnie,russell russ,samantha sam,samuel sam sammy,sarah sara sally sadie,"
    "sophia sophie,stanley stan,stephanie steph,stephen steven steve,"
    "susan susanna suzanne sue susie,theodore theo ted teddy,theresa teresa terry tess,"
    "thomas tom tommy thom,timothy tim timmy,victoria vicky tori,vincent vince,virginia ginny,"
    "walter walt wally,william will willie willy bill billy liam,zachary zach zack,"
    // As old registers shorten them
    "benjamin benj,edward edw edwd,george geo,james jas,john jno,joseph jos,margaret margt,"
    "richard richd,robert robt,samuel saml,thomas thos,william wm,"
    // Arabic
    "ahmad ahmed,ali,fatima fatma,hussein husain hussain,ibrahim,"
    "muhammad muhammed mohammad mohammed mohamed mohamad mohd mhd,yusuf youssef yousef,"
    // Dutch
    "adrianus adriaan arie,antonius anton toon ton teun,bartholomeus bart,"
    "catharina katrien karin trijntje,cornelia corrie nel neeltje,cornelis kees cor,"
    "elisabeth els lies liesbeth,franciscus frans,gerardus gerard gerrit geert,"
    "hendrik hendrikus henk rik hein,jacobus jacob jaap koos,johanna hanna hanneke joke,"
    "johannes johan jan hans,jozef josephus jef jos,lodewijk lode,"
    "margaretha margriet greet griet,maria mieke ria marieke,martinus maarten martijn,"
    "matthijs thijs,nicolaas klaas niek nico,petrus pieter piet,sebastiaan bas,"
    "theodorus theo dirk,wilhelmina mien wilma,wilhelmus willem wim pim,wouter wout,"
    // French
    "alexandre alex,antoine,camille,dominique dom,emmanuel manu,francois,francoise fanchon,"
    "frederique fred,genevieve ginette,guillaume,isabelle isa,jacques jacquot jacky,jean jeannot,"
    "jeanne jeannette,madeleine mado,marguerite margot,marie manon,maxime max,michel,nathalie,"
    "nicolas nico,philippe phil,pierre pierrot,sebastien seb,stephane steph,sylvie,"
    "veronique vero,"
    // German
    "andreas andi,bernhard bernd,birgit,brigitte gitte,dietrich dieter,friedrich fritz,"
    "gabriele gabi,gerhard gerd,heinrich heinz heiner,helmut,joachim achim jochen,"
    "johann hans hannes,josef sepp jupp,jurgen,katharina kathi kathe katrin,konrad kurt,"
    "magdalena lena leni,margarete grete gretel,matthias,maximilian max,monika moni,"
    "nikolaus klaus,rudolf rudi,sabine,sebastian basti,stefan,susanne susi,ulrich uli,"
    "ursula uschi ulla,werner,wilhelm willi,wolfgang wolf,"
    // Russian and Polish
    "александр саша шура,александра саша шура,алексей леша алеша,анастасия настя,анна аня,"
    "владимир володя вова,дмитрий дима митя,евгений женя,евгения женя,екатерина катя,елена лена,"
    "иван ваня,мария маша,михаил миша,наталья наталия наташа,николай коля,ольга оля,павел паша,"
    "сергей сережа,татьяна таня,aleksandr sasha,dmitry dmitri dima,ekaterina katya,mikhail misha,"
    "agnieszka aga,aleksandra ola,jakub kuba,joanna asia,katarzyna kasia,malgorzata gosia,"
    "piotr piotrek,tomasz tomek,wojciech wojtek,"
    // Spanish
    "alberto beto,alejandro alex ale,ana anita,antonio toni tono,carlos,carmen,"
    "concepcion concha conchita,dolores lola,eduardo lalo edu,enrique quique kike,fernando nando,"
    "francisca paca paquita,francisco paco pancho curro,guadalupe lupe lupita,"
    "guillermo memo guille,ignacio nacho,javier javi,jesus chucho chus,jose pepe,josefa pepa,"
    "juan juanito,luis lucho,manuel manolo manu,mercedes merche,miguel,pedro,pilar pili,"
    "rafael rafa,roberto beto,rosario charo,santiago santi,";

}  // namespace

std::vector<std::string> nicknames_of(std::string_view name, const std::vector<NameGroup>& added) {
  static const auto kGroups = [] {
    std::vector<NameGroup> groups(1);
    for (std::string_view rest = kBuiltInNames; !rest.empty();) {
      const size_t end = rest.find_first_of(" ,");
      groups.back().emplace_back(rest.substr(0, end));
      if (rest[end] == ',') groups.emplace_back();
      rest.remove_prefix(end + 1);
    }
    return groups;
  }();
  std::vector<std::string> names;
  const auto take = [&](const NameGroup& group) {
    if (std::ranges::count(group, name) > 0) names.insert(names.end(), group.begin(), group.end());
  };
  std::ranges::for_each(kGroups, take);
  for (NameGroup group : added) {
    std::ranges::transform(group, group.begin(), text::fold_letters);
    take(group);
  }
  std::erase(names, name);
  return names;
}

Nicknames::Nicknames(std::vector<NameGroup> added) : added_(std::move(added)) {
  uint32_t group = 0;
  for (std::string_view rest = kBuiltInNames; !rest.empty(); ++group) {
    const size_t end = rest.find(',');
    const Words names(rest.substr(0, end));
    auto& values = built_in_.emplace_back();
    for (size_t i = 0; i < names.size(); ++i)
      groups_[values.emplace_back(value_of(names[i])).hash].push_back(group);
    rest.remove_prefix(end + 1);
  }
  for (const NameGroup& names : added_) {
    for (const auto& name : names) groups_[hash_of(text::fold_letters(name))].push_back(group);
    ++group;
  }
}

bool Nicknames::has_variant_near(uint64_t name, const Value& other) const {
  constexpr size_t kShortest = 4;  // Any shorter name is one edit away from many.
  const auto is_near = [&](const Value& variant) {
    return std::max(variant.size, other.size) >= kShortest && edits_within(variant, other, 1) == 1;
  };
  return std::ranges::any_of(*groups_of(name), [&](uint32_t group) {
    return group < built_in_.size() && std::ranges::any_of(built_in_[group], is_near);
  });
}

const Nicknames::Groups* Nicknames::groups_of(uint64_t name) const {
  const auto found = groups_.find(name);
  return found == groups_.end() ? nullptr : &found->second;
}

}  // namespace reconciler::match
