"""The ontology `helpers.FOODS` in the other formats."""

import json

OBO = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

RDF_XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE rdf:RDF [ <!ENTITY obo "{OBO}"> ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:obo="&obo;"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:oio="{IN_OWL}">
<owl:Ontology rdf:about="&obo;foods.owl">
  <owl:versionIRI rdf:resource="&obo;foods/releases/2024-01-31/foods.owl"/>
</owl:Ontology>
<owl:ObjectProperty rdf:about="&obo;BFO_50"><rdfs:label>part of</rdfs:label></owl:ObjectProperty>
<owl:Class rdf:about="&obo;F_1" rdfs:label="food">
  <rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/>
</owl:Class>
<owl:Class rdf:about="&obo;F_2">
  <rdfs:label xml:lang="fr">fromage</rdfs:label><rdfs:label xml:lang="en">cheese</rdfs:label>
  <obo:IAO_0000115>Pressed curd.</obo:IAO_0000115>
  <oio:hasAlternativeId>F:20</oio:hasAlternativeId>
  <rdfs:subClassOf rdf:resource="&obo;F_1"/>
  <rdfs:subClassOf><owl:Restriction>
    <owl:onProperty rdf:resource="&obo;BFO_50"/><owl:someValuesFrom rdf:resource="&obo;F_3"/>
  </owl:Restriction></rdfs:subClassOf>
</owl:Class>
<rdf:Description rdf:about="&obo;F_3">
  <rdf:type rdf:resource="http://www.w3.org/2002/07/owl#Class"/>
  <rdfs:label>mouldy food</rdfs:label>
  <rdfs:subClassOf><owl:Class rdf:about="&obo;F_1"/></rdfs:subClassOf>
</rdf:Description>
<owl:Class rdf:about="&obo;F_4">
  <rdfs:label>Roquefort</rdfs:label><oio:hasBroadSynonym>blue cheese</oio:hasBroadSynonym>
  <rdfs:subClassOf rdf:resource="&obo;F_2"/><rdfs:subClassOf rdf:resource="&obo;F_3"/>
</owl:Class>
<owl:Class rdf:about="&obo;F_5">
  <rdfs:label>curd</rdfs:label><owl:deprecated>true</owl:deprecated>
  <obo:IAO_0100001 rdf:resource="&obo;F_2"/>
</owl:Class>
</rdf:RDF>
"""

SKOS_TURTLE = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix : <{OBO}> .
:foods a skos:ConceptScheme ; skos:prefLabel "foods" ; owl:versionInfo "2024-01-31" .
:F_1 a skos:Concept ; skos:prefLabel "food"@en ; skos:narrower :F_3 .
:F_2 a skos:Concept ; skos:prefLabel "fromage"@fr , "cheese"@en-GB ;
  skos:definition "Pressed curd." ; skos:notation "F:20" ; skos:broader :F_1 .
:F_3 a skos:Concept ; xl:prefLabel [ xl:literalForm "mouldy food"@en ] .
:F_4 skos:prefLabel "Roquefort" ; skos:altLabel "blue cheese" ; skos:broader :F_2 , :F_3 .
:F_5 a skos:Concept ; skos:prefLabel "curd" ; owl:deprecated true ; dct:isReplacedBy :F_2 .
"""


def _annotation(predicate, term, value):
    value = value if value.startswith("<") else f"<Literal>{value}</Literal>"
    return (
        f'<AnnotationAssertion><AnnotationProperty abbreviatedIRI="{predicate}"/>'
        f"<AbbreviatedIRI>obo:F_{term}</AbbreviatedIRI>{value}</AnnotationAssertion>"
    )


_LABELS = {1: "food", 2: "cheese", 3: "mouldy food", 4: "Roquefort", 5: "curd"}
_EDGES = [(2, 1), (3, 1), (4, 2), (4, 3)]

OWL_XML = "\n".join(
    [
        f'<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="{OBO}foods.owl"',
        f' versionIRI="{OBO}foods/2024-01-31/foods.owl">',
        f'<Prefix name="obo" IRI="{OBO}"/><Prefix name="oio" IRI="{IN_OWL}"/>',
        *(f'<Declaration><Class IRI="{OBO}F_{term}"/></Declaration>' for term in _LABELS),
        *(
            f'<SubClassOf><Class IRI="{OBO}F_{a}"/><Class abbreviatedIRI="obo:F_{b}"/></SubClassOf>'
            for a, b in _EDGES
        ),
        _annotation("rdfs:label", 2, '<Literal xml:lang="fr">fromage</Literal>'),
        *(_annotation("rdfs:label", term, label) for term, label in _LABELS.items()),
        _annotation("obo:IAO_0000115", 2, "Pressed curd."),
        _annotation("oio:hasAlternativeId", 2, "F:20"),
        _annotation("oio:hasBroadSynonym", 4, "blue cheese"),
        _annotation("owl:deprecated", 5, "true"),
        _annotation("obo:IAO_0100001", 5, f"<IRI>{OBO}F_2</IRI>"),
        "</Ontology>",
    ]
)

_META = {
    2: {
        "definition": {"val": "Pressed curd."},
        "synonyms": [{"pred": "hasExactSynonym", "val": "fromage"}],
        "basicPropertyValues": [{"pred": f"{IN_OWL}hasAlternativeId", "val": "F:20"}],
    },
    4: {"synonyms": [{"pred": "hasBroadSynonym", "val": "blue cheese"}]},
    5: {"deprecated": True, "basicPropertyValues": [{"pred": f"{OBO}IAO_0100001", "val": "F:2"}]},
}
_GRAPH = {
    "id": f"{OBO}foods.json",
    "meta": {"version": f"{OBO}foods/releases/2024-01-31/foods.json"},
    "nodes": [
        {"id": f"{OBO}BFO_50", "lbl": "part of", "type": "PROPERTY"},
        *(
            {"id": f"{OBO}F_{term}", "lbl": label, "type": "CLASS", "meta": _META.get(term)}
            for term, label in _LABELS.items()
        ),
    ],
    "edges": [
        {"sub": f"{OBO}F_2", "pred": f"{OBO}BFO_50", "obj": f"{OBO}F_3"},
        *({"sub": f"{OBO}F_{a}", "pred": "is_a", "obj": f"{OBO}F_{b}"} for a, b in _EDGES),
    ],
}
OBO_GRAPHS = json.dumps({"graphs": [_GRAPH]}, indent=1)

SHEET = """id,name,synonyms,parents,definition,alt ids,replaced by
F:1,food,,,,,
F:2,cheese,fromage,F:1,Pressed curd.,F:20,
F:3,mouldy food,,food,,,
F:4,Roquefort,blue cheese,F:2|F:3,,,
F:5,curd,,,,,F:2
"""

CTD_TSV = """# Report created: Tue Jun 06 11:31:46 EDT 2017
# Fields:
# DiseaseName\tDiseaseID\tAltDiseaseIDs\tDefinition\tParentIDs\tTreeNumbers\tSynonyms
#
Diseases\tMESH:C\t\t\t\tC\t
Trisomy #21, Part\tMESH:D004314\tDO:DOID:14250|OMIM:190685\t"Down's", in part\tMESH:C\t\tT21|+21
"""
CTD_CSV = """# Report created: Tue Jun 06 11:31:46 EDT 2017
# DiseaseName,DiseaseID,AltDiseaseIDs,Definition,ParentIDs,TreeNumbers,Synonyms
#
Diseases,MESH:C,,,,C,
"Trisomy #21, Part",MESH:D004314,DO:DOID:14250|OMIM:190685,\"""Down's"", in part",MESH:C,,T21|+21
"""
MEDIC_FLAT = "C||Diseases\n190685|D004314||Down Syndrome|Trisomy 21\n260350||Pancreatic Carcinoma\n"
