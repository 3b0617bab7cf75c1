#pragma once

#include <cstddef>
#include <cstdint>

#include "roles/traits.hpp"

namespace reconciler::match {

// What the model assumes, beside that which each role says of itself. None of it depends on the
// size of a file: a prior is a number of imagined cases, which real ones outweigh by degrees.

// Priors.

/// Every file is taken to come with this many matches among this many pairs.
inline constexpr double kImaginedMatches = 10, kImaginedPairs = 1250;
/// And with this many more records, in which each value is as common as its role has it.
inline constexpr double kImaginedRecords = 100;
/// A value or word that fewer hold is not kept in the model, and counts as unique.
inline constexpr uint32_t kLeastCounted = 4;
/// `Field::coincidence` at least.
inline constexpr double kLeastCoincidence = 0.05;
/// The share of records that have an exact copy. It is not learned, so that copies change nothing.
inline constexpr double kShareCopied = 0.25;

/// A word weighs its rarity to this power, times this for the `Word::Part` that it stands in.
inline constexpr double kPowerOfRarity = 1.5;
inline constexpr std::array kWeightOfPart = {1.0, 0.3, 0.12, 0.05};

/// What more names have in them is a standard or a size, and no model's code.
inline constexpr double kMostHoldersOfCode = 12;

/// A text of more words describes a thing, and two describe it in two ways.
inline constexpr size_t kWordsOfProse = 8;

struct LevelPrior {
  double match;
  double chance;  ///< As a multiple of the chance of a near miss.
};

/// Strangers are one edit apart about as often as they agree, unless a role has very few values.
inline constexpr double kMostNearMisses = 0.002;

constexpr LevelPrior prior_of(Level level) {
  switch (level) {
    case kVariant:
    case kTypo:
      return {0.07, 1};
    case kSwapped:
      return {0.015, 0.1};
    case kGeneric:
    case kSounds:
      return {0.02, 1};
    case kCode:
    case kInitial:
    case kContained:
    case kMoved:
    case kTypos:
      return {0.025, 4};
    default:
      return {0.005, 10};
  }
}

/// The top rung is as likely a match as not, until the file says more. Each lower one holds this
/// many times as many strangers.
inline constexpr LevelPrior kTopRung = {0.02, 8};
inline constexpr double kRungGrowth = 3;

/// For each pair of names that differ as a series does, this many of the series show no sign of it.
inline constexpr double kHiddenInSeries = 0.01;

// Relatives, in the order of `Kin`.

/// Pairs of relatives for each imagined match.
inline constexpr KinRates kImaginedKin = {0.5, 0.03, 0.04, 0.04};
/// And at least, for each real one: relatives that leave no trace are still there.
inline constexpr KinRates kLeastKin = {0.03, 0.001, 0.003, 0.03};
/// Without birth dates or identifiers, nothing shows how many namesakes there are.
inline constexpr double kUnseenNamesakes = 0.07;
/// Pairs of them for each record at most. Without a bound, a person's gifts or orders, which differ
/// in their circumstances, would pass for those of namesakes.
inline constexpr double kMostNamesakes = 0.1;
/// How often a branch has a name that is merely alike, beside how often a match has.
inline constexpr double kBranchesRenamed = 0.3;
/// They agree in a circumstance as often as matches do, and where they differ, this often by a
/// slip.
inline constexpr KinRates kCircumstancesShared = {0.5, 0.8, 0.5, 0};
/// How often they show each near miss that is usual for relatives.
inline constexpr KinRates kUsualForKin = {0.02, 0.02, 0.01, 0.01};
/// How often namesakes have the same mailbox with another provider, as it is made from the name.
inline constexpr double kMailboxOfNamesakes = 0.1;
/// The share of twins among housemates, and how many more there may be for each record. Without a
/// bound, every match with a wrong given name would pass for twins.
inline constexpr double kFewestTwins = 0.01, kMostTwins = 0.05, kTwinsAmongAll = 0.01;

// Objections.

/// The odds of an objected pair at most: doubtful, and apart.
inline constexpr double kObjectedOdds = 0.3;
/// They rise by one for each such share of the matches that shows the same difference. The more
/// relatives have it, the more it takes: any slip; a couple's, colleague's or subsidiary's
/// difference; a branch's address.
inline constexpr double kLiftsSlip = 0.0003, kLiftsHousemates = 0.004, kLiftsBranches = 0.02;
/// The same in matches for each record: with another given name, and with a near one.
inline constexpr double kLiftsTwins = 0.01, kLiftsNearTwins = 0.003;
/// A few twins must not teach, all by themselves, that given names often differ.
inline constexpr double kUnprovenPairs = 3;

// Learning.

/// A pair that is less likely teaches nothing. Otherwise the crumbs of a million pairs that share a
/// team or a town add up, and pull the idea of a match towards them.
inline constexpr double kLeastToTeach = 0.02;
/// Matches resemble each other. For each that plainly agrees in a name, birth date or identifier, a
/// file has at most this many at any looser level; and for each that agrees at all, this many that
/// conflict. So a list without plain duplicates teaches none.
inline constexpr double kMostLooseForPlain = 3, kMostConflictsForAgreeing = 0.25;
/// Where relatives explain a conflict as well as a slip does, learning would stay wherever it
/// started. Counting such matches for this much lets the relatives win, unless other fields object.
inline constexpr double kWeightOfConflict = 0.85;
/// Pairs within a source count for this much more against those across, to be on the safe side.
inline constexpr double kWeightOfDecoy = 1.5;
/// A labelled pair stands for this many like it.
inline constexpr double kWeightOfLabel = 2;
/// Learning ends when the number of matches changes by less than this share, or at the latest then.
inline constexpr double kSettled = 0.002;
inline constexpr int kMostRounds = 20;
/// A field is idle unless matches keep its value at least this often, beyond chance.
inline constexpr double kLeastKept = 0.15;
/// Under `one_per_source`, this share of a source is always taken to have no partner.
inline constexpr double kLeastUnmatched = 0.05;

/// `Parameters::lone_gain` at most.
inline constexpr double kMostLoneGain = 4;

// Dependence between fields.

/// Assumed between two parts of a location or two columns of one role, and between circumstances.
inline constexpr double kTiedClosely = 0.8, kTiedLoosely = 0.5;
/// That counts for this many pairs.
inline constexpr double kImaginedTies = 5;
/// It is learned from pairs that are less likely than this to be matches or relatives. Doubtful
/// matches would pass for strangers that agree in everything, and so grow ever more doubtful.
inline constexpr double kClearlyStrangers = 0.2;
/// That other fields are independent counts for this many.
inline constexpr double kImaginedUntied = 200;
/// A weaker dependence is not worth its time.
inline constexpr double kLeastDependence = 0.02;

}  // namespace reconciler::match
