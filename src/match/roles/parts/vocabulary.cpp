#include "roles/parts/vocabulary.hpp"

#include <algorithm>
#include <cctype>

#include "reconciler/text/fold.hpp"
#include "roles/parts/placeholders.hpp"
#include "roles/parts/scripts.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// One spelling for abbreviations, and for words that neighbouring languages share.
std::string_view usual_spelling(std::string_view word) {
  static const WordMap kUsual(
      "kk=ltd,limited=ltd,incorporated=inc,corporation=corp,company=co,cie=co,compagnie=co,"
      "proprietary=pty,private=pvt,aktiengesellschaft=ag,aktiebolag=ab,sprl=bvba,asbl=vzw,"
      "universitair=university,universitaire=university,univ=university,universiteit=university,"
      "universite=university,universitat=university,"
      "universitaet=university,universidad=university,universita=university,"
      "universidade=university,universitet=university,inst=institute,institut=institute,"
      "instituut=institute,instituto=institute,istituto=institute,dept=department,"
      "departement=department,departamento=department,dipartimento=department,centre=center,"
      "ctr=center,cntr=center,centrum=center,centro=center,zentrum=center,lab=laboratory,"
      "labs=laboratory,laboratories=laboratory,laboratoire=laboratory,laboratorium=laboratory,"
      "stichting=foundation,fondation=foundation,stiftung=foundation,fundacion=foundation,"
      "fondazione=foundation,fdn=foundation,assn=association,assoc=association,"
      "asociacion=association,organisation=organization,hosp=hospital,hopital=hospital,"
      "ziekenhuis=hospital,krankenhaus=hospital,ospedale=hospital,intl=international,"
      "internationale=international,internationaal=international,natl=national,nationale=national,"
      "nationaal=national,mfg=manufacturing,mgmt=management,svc=service,svcs=service,"
      "services=service,bros=brothers,grp=group,groep=group,groupe=group,gruppe=group,"
      "hldgs=holding,holdings=holding,govt=government,sch=school,elem=elementary,saint=st,sint=st,"
      "sankt=st,street=st,mount=mt,fort=ft,avenue=ave,road=rd,boulevard=blvd,blk=black,wht=white,"
      "onderzoek=research,recherche=research,forschung=research,investigacion=research,"
      "vereniging=association,verein=association,maatschappij=society,societe=society,"
      "gesellschaft=society,sociedad=society,koninklijk=royal,koninklijke=royal,royale=royal,"
      "ministerie=ministry,ministere=ministry,ministerium=ministry,ministerio=ministry,raad="
      "council,"
      "conseil=council,consejo=council,fonds=fund,ecole=school,schule=school,escuela=school,"
      "bibliotheek=library,bibliotheque=library,bibliothek=library,biblioteca=library,musee=museum,"
      "museo=museum,gezondheid=health,sante=health,gesundheit=health,salud=health,"
      "wetenschap=science,wetenschappen=science,sciences=science,wissenschaft=science,"
      "wissenschaften=science,ciencias=science,medisch=medical,europees=european,europese=european,"
      "europeen=european,europeenne=european,europaische=european,technologies=technology,"
      "professional=pro,dlx=deluxe,std=standard,upg=upgrade,med=medical,ii=2,iii=3,iv=4,gebr="
      "brothers,gebruder=brothers,gebroeders=brothers,"
      "gray=grey,jr=junior,sr=senior,first=1st,second=2nd,third=3rd,fourth=4th,fifth=5th");
  return kUsual.find(word).value_or(word);
}

bool is_legal_form(std::string_view word) {
  static const WordMap kForms(
      "ltd,inc,corp,co,llc,llp,lp,plc,pty,pvt,pte,ag,gmbh,kg,ug,ev,se,sa,sas,sarl,srl,spa,sl,nv,bv,"
      "bvba,cvba,vof,vzw,ab,oy,oyj,aps,asa,ltda,bhd,sdn,ooo,ооо,spzoo,aisbl,scrl");
  return kForms.has(word);
}

bool is_country(std::string_view word) {
  static const WordMap kCountries(
      "argentina,australia,austria,belgie,belgique,belgium,brasil,brazil,canada,chile,china,"
      "colombia,denmark,deutschland,egypt,espana,finland,france,germany,greece,hungary,india,"
      "indonesia,ireland,israel,italia,italy,japan,kenya,korea,luxembourg,malaysia,mexico,"
      "nederland,netherlands,nigeria,norway,pakistan,philippines,poland,polska,portugal,romania,"
      "russia,schweiz,singapore,spain,suisse,sweden,switzerland,taiwan,thailand,turkey,uk,ukraine,"
      "us,usa,vietnam");
  return kCountries.has(word);
}

bool is_filler(std::string_view word) {
  static const WordMap kFillers(
      "the,of,and,for,at,in,on,with,to,an,de,het,een,van,voor,en,der,den,le,la,les,du,des,et,pour,"
      "die,das,und,fur,von,zu,el,los,las,del,di,della,da,do");
  return kFillers.has(word);
}

bool is_unit(std::string_view word) {
  static const WordMap kUnits(
      "kb,mb,gb,tb,hz,khz,mhz,ghz,mm,cm,m,km,ft,inch,mg,g,kg,lb,lbs,oz,ml,cl,l,w,kw,v,mah,mp,p,i,x,"
      "pk,pack,pcs,ct,bit,st,nd,rd,th,rpm,mbps,btu,port,way,channel,disc,watt,cup");
  return kUnits.has(word);
}

bool is_roman_number(std::string_view word) {
  return word.size() <= 5 && word.find_first_not_of("ivx") == std::string_view::npos;
}

Word::Kind kind_of(std::string_view word, bool leads, bool ends) {
  if (count_digits(word) > 0) {
    const size_t number_end = std::min(word.find_first_not_of("0123456789.-"), word.size());
    const bool is_measure = is_unit(word.substr(number_end));
    // "21shares" is a word.
    if (word.size() - number_end > 4 && count_digits(word) == number_end) return Word::kPlain;
    const bool is_short_code = number_end == 0 && count_digits(word) > 1;  // "n96".
    const size_t least = number_end == word.size() ? 6 : 4 - is_short_code;
    return is_measure || word.size() < least ? Word::kNumber : Word::kModelCode;
  }
  if ((is_filler(word) && (!ends || word == "the")) || (leads && word == "a")) return Word::kFiller;
  if (is_legal_form(word) && (!leads || is_among(word, "nv bv vzw sarl sas ltd ooo ооо")))
    return Word::kLegalForm;
  if (word.size() == 1 || is_roman_number(word) || word.back() == '+' || word.back() == '#')
    return Word::kNumber;
  return set_of_choice(word).empty() ? Word::kPlain : Word::kChoice;
}

bool is_meaningful_sign(std::string_view chunk, size_t at) {
  const std::string_view after = chunk.substr(at + 1);
  const auto digits = std::ranges::find_if_not(after, is_digit) - after.begin();
  if (chunk[at] == '-') return at == 0 && digits > 0;
  if (at == 0) return false;
  // A mark before three digits may only group thousands.
  if (chunk[at] == '.' || chunk[at] == ',')
    return is_digit(chunk[at - 1]) && digits > 0 && digits != 3 &&
           std::ranges::count(chunk, '.') <= 1;
  return (chunk[at] == '+' || chunk[at] == '#') &&
         after.find_first_not_of("+,)") == std::string_view::npos &&
         (std::isalnum(static_cast<unsigned char>(chunk[at - 1])) != 0 || chunk[at - 1] == '+');
}

/// Folds what stands between two spaces. "SC-BT100" and "B.V." stay one word.
std::string fold_chunk(std::string_view chunk) {
  std::string folded;
  size_t start = 0;
  for (size_t at = 0; at < chunk.size(); ++at) {
    if (!is_meaningful_sign(chunk, at)) continue;
    folded += text::fold_words(chunk.substr(start, at - start));
    folded += chunk[at] == ',' ? '.' : chunk[at];
    start = at + 1;
  }
  folded += text::fold_words(chunk.substr(start));
  const bool is_code = count_digits(folded) > 0 && chunk.find(',') >= chunk.size() - 1;
  const bool is_acronym = !any_word(folded, [](std::string_view word) { return word.size() > 1; });
  if (is_code || is_acronym) std::erase(folded, ' ');
  return folded;
}

/// As `usual_spelling`, for several words.
void respell_phrases(std::string& folded) {
  if (folded.find(' ') == std::string::npos) return;
  static constexpr std::pair<std::string_view, std::string_view> kPhrases[] = {
      {"gesellschaft mit beschrankter haftung", "gmbh"},
      {"eingetragener verein", "ev"},
      {"limited liability company", "llc"},
      {"limited liability partnership", "llp"},
      {"public limited company", "plc"},
      {"naamloze vennootschap", "nv"},
      {"besloten vennootschap", "bv"},
      {"societe anonyme", "sa"},
      {"sociedad anonima", "sa"},
      {"sociedad limitada", "sl"},
      {"societe a responsabilite limitee", "sarl"},
      {"societa per azioni", "spa"},
      {"kabushiki kaisha", "ltd"},
      {"społka z ograniczona odpowiedzialnoscia", "spzoo"},
      {"u of", "university of"},
      {"sp z oo", "spzoo"},
      {"общество с ограниченнои ответственностью", "ооо"}};
  for (const auto& [phrase, usual] : kPhrases) {
    if (const size_t at = find_word(phrase, folded); at != std::string::npos)
      folded.replace(at, phrase.size(), usual);
  }
}

/// "007" gives "7", "9.80" gives "9.8", and "v12.0" gives "12".
std::string_view plain_number(std::string_view word) {
  if (word.size() < 2 || word.find_first_not_of("0123456789.", 1) != std::string_view::npos ||
      !(is_digit(word[0]) || (word[0] == 'v' && word.find('.') != std::string_view::npos)))
    return word;
  if (word.find('.') != std::string_view::npos) {
    word = word.substr(0, word.find_last_not_of('0') + 1);
    if (word.ends_with('.')) word.remove_suffix(1);
  }
  while (word.size() > 1 && (word[0] == 'v' || word[0] == '0') && is_digit(word[1]))
    word.remove_prefix(1);
  return word;
}

/// Between the parts of a name. Spaces change neither its hash nor its words.
constexpr std::string_view kPartMark = "  ";

bool names_a_unit(std::string_view part) {
  static const WordMap kUnits(
      "department,division,faculty,school,office,unit,section,branch,chair,desk,team,afdeling,"
      "faculteit,faculte,abteilung,fakultat,fachbereich,facultad");
  return any_word(part, [](std::string_view word) { return kUnits.has(word); });
}

/// The main part of a name is the first that is surely a body, or else the first that is no unit of
/// one.
void mark_parts(std::string_view tidied, std::span<Word> words) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start < tidied.size(); start += parts.back().size() + kPartMark.size())
    parts.push_back(tidied.substr(start, tidied.find(kPartMark, start) - start));
  const auto is_body = [](std::string_view part) {
    return any_word(
               part,
               [](std::string_view word) { return word == "university" || is_legal_form(word); }) &&
           part.find(' ') != std::string_view::npos;
  };
  auto main = std::ranges::find_if(parts, is_body);
  if (main == parts.end()) main = std::ranges::find_if_not(parts, names_a_unit);
  // "Smith, Jones and Brown" is a list.
  const bool is_list =
      parts.size() < 3 && !any_word(tidied, is_corporate_word) && !is_country(parts.back());
  if (main == parts.end() || is_list) return;
  auto part = parts.begin();
  for (Word& word : words) {
    while (tidied.data() + word.start >= part->data() + part->size()) ++part;
    constexpr std::array kInTurn = {Word::kUnit, Word::kMain, Word::kSeat, Word::kRest};
    word.part = kInTurn[std::clamp<ptrdiff_t>(part - main, -1, 2) + 1];
  }
}

}  // namespace

std::string tidy_wording(std::string_view cell, const Reading& /*reading*/) {
  std::string folded;
  any_word(cell, [&](std::string_view chunk) {
    append_word(folded, fold_chunk(chunk));
    return false;
  });
  if (folded == "na" || is_placeholder_text(folded) || is_filler_code(folded)) return "";
  respell_phrases(folded);
  std::string tidied;
  any_word(space_ideographs(std::move(folded)), [&](std::string_view word) {
    word = plain_number(word);
    if (!tidied.empty() && is_digit(tidied.back()) && is_unit(word)) {
      tidied += word;
    } else {
      append_word(tidied, usual_spelling(word));
    }
    return false;
  });
  return tidied;
}

std::string tidy_name(std::string_view cell, const Reading& /*reading*/) {
  // "Tarbuck (France)" is Tarbuck, in France.
  size_t bracket = cell.ends_with(')') ? cell.rfind(" (") : cell.npos;
  if (bracket != cell.npos && !is_country(tidy_wording(cell.substr(bracket)))) bracket = cell.npos;
  std::string tidied;
  for (size_t start = 0; start < cell.size();) {
    const size_t end = std::min({cell.find(", ", start), cell.find("; ", start),
                                 bracket >= start ? bracket : cell.npos, cell.size()});
    const std::string part = tidy_wording(cell.substr(start, end - start));
    if (!part.empty()) (tidied.empty() ? tidied : tidied += kPartMark) += part;
    start = end + 2;
  }
  return tidied;
}

std::vector<Word> words_of(std::string_view tidied) {
  const Words texts(tidied);
  std::vector<Word> words;
  words.reserve(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::string_view text = texts[i].substr(0, UINT8_MAX);
    if (text.empty()) continue;
    words.push_back({hash_of(text), 0, static_cast<uint16_t>(text.data() - tidied.data()),
                     static_cast<uint8_t>(text.size()),
                     kind_of(text, i == 0, i + 1 == texts.size())});
  }
  // In "LP 500mg" it is none.
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1].kind == Word::kLegalForm && is_digit(tidied[words[i].start]) &&
        words[i].start == words[i - 1].start + words[i - 1].size + 1)
      words[i - 1].kind = Word::kPlain;
  }
  const auto says_little = [](const Word& word) {
    return word.kind == Word::kFiller || word.kind == Word::kLegalForm;
  };
  if (std::ranges::all_of(words, says_little)) {
    for (Word& word : words) word.kind = Word::kPlain;
  }
  if (tidied.find(kPartMark) != std::string_view::npos) mark_parts(tidied, words);
  // A repeat says nothing new, but "science" in a unit's name is not that of its university.
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto repeats = [&](const Word& earlier) {
      return earlier.hash == word->hash &&
             (earlier.part != Word::kUnit || word->part != Word::kMain);
    };
    if (std::any_of(words.begin(), word, repeats)) word->kind = Word::kFiller;
  }
  return words;
}

std::string_view set_of_choice(std::string_view word) {
  static const WordMap kChoices(
      "north=side,south=side,east=side,west=side,northern=side,southern=side,eastern=side,"
      "western=side,northeast=side,northwest=side,southeast=side,southwest=side,central=side,"
      "noord=side,zuid=side,oost=side,nord=side,sud=side,ouest=side,ost=side,norte=side,sur=side,"
      "nb=side,sb=side,eb=side,wb=side,northbound=side,southbound=side,eastbound=side,westbound="
      "side,"
      "opp=side,opposite=side,inbound=side,outbound=side,upper=height,lower=height,left=hand,right="
      "hand,front=end,rear=end,indoor=door,outdoor=door,"
      "black=colour,white=colour,red=colour,green=colour,blue=colour,yellow=colour,pink=colour,"
      "purple=colour,orange=colour,brown=colour,grey=colour,silver=colour,gold=colour,cyan=colour,"
      "magenta=colour,beige=colour,navy=colour,zwart=colour,wit=colour,rood=colour,blauw=colour,"
      "groen=colour,noir=colour,blanc=colour,rouge=colour,bleu=colour,vert=colour,schwarz=colour,"
      "weiss=colour,rot=colour,blau=colour,grun=colour,negro=colour,blanco=colour,rojo=colour,"
      "azul=colour,verde=colour,small=size,medium=size,large=size,xs=size,xl=size,xxl=size,"
      "men=sex,mens=sex,women=sex,womens=sex,boys=sex,girls=sex,male=sex,female=sex,"
      "junior=age,senior=age,elementary=school,primary=school,middle=school,high=school,"
      "secondary=school,one=count,two=count,three=count,four=count,five=count,six=count,"
      "pro=edition,max=edition,mini=edition,plus=edition,lite=edition,ultra=edition,"
      "basic=edition,standard=edition,deluxe=edition,premium=edition,premier=edition,"
      "ultimate=edition,enterprise=edition,academic=edition,upgrade=edition,"
      "live=take,remix=take,acoustic=take,instrumental=take,karaoke=take,demo=take");
  return kChoices.find(word).value_or("");
}

bool marks_an_affiliate(std::string_view word) {
  static const WordMap kLines(
      "bidco,midco,topco,holdco,opco,propco,gp,nominees,trustee,trustees,management,beteiligungs,"
      "verwaltungs,beheer,vastgoed,"
      "holding,group,international,global,worldwide,overseas,finance,financial,capital,credit,"
      "leasing,insurance,investment,investments,ventures,partners,properties,realty,trading,"
      "logistics,manufacturing,operations,operating,service,solutions,retail,energy,fund,funding,"
      "trust,press,europe,emea,asia,pacific,africa,america,americas,nordic,benelux,"
      "iberia");
  return kLines.has(word) || is_country(word);
}

bool is_kind_of_body(std::string_view word) {
  static const WordMap kBodies(
      "center,institute,academy,clinic,library,museum,press,publishing,fund,foundation,association,"
      "society,union,alumni,hospitalier,medical");
  return is_changed_by_adjective(word) || kBodies.has(word);
}

bool is_changed_by_adjective(std::string_view word) {
  static const WordMap kBodies("university,college,hogeschool,hochschule,hospital,bank,church");
  return kBodies.has(word);
}

bool is_corporate_word(std::string_view word) {
  static const WordMap kCorporate(
      "university,institute,department,center,laboratory,foundation,association,organization,"
      "hospital,international,national,service,group,holding,school,college,academy,bank,church,"
      "club,hotel,restaurant,cafe,museum,library,clinic,society,trust,store,shop,the,of,and,for");
  return is_legal_form(word) || kCorporate.has(word);
}

}  // namespace reconciler::match
